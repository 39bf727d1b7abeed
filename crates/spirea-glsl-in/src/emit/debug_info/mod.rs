//! Debug symbols, as `NonSemantic.Shader.DebugInfo.100`.
//!
//! The emitter only leaves a trail. The symbols are written from that once the code is complete, so they cannot change it.

mod code;
mod functions;
mod globals;
mod trail;
mod types;
mod unit;
mod writer;

use spirea_spirv::builder::InstructionTooLong;

use super::Emitter;
use crate::preprocess::Preprocessed;

pub(super) use trail::Trail;

pub(super) fn describe<'a>(
    emitter: &mut Emitter<'a>,
    source: &'a Preprocessed,
    trail: &Trail,
) -> Result<(), InstructionTooLong> {
    if emitter.is_full() {
        return Ok(());
    }
    let mut unit = unit::Unit::new(writer::Writer::new(emitter), source);
    let mut types = types::Types::new(&mut unit);
    globals::describe(&mut unit, &mut types, trail);
    let marks = functions::describe(&mut unit, &mut types, trail);
    code::insert(&mut unit.writer, &marks)
}
