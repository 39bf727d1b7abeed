//! Describes a module's interface as data. This crate is internal: use the `spirea` crate.

#![warn(missing_docs)]

mod constants;
pub mod data;
mod entry_points;
mod macros;
mod names;
mod resources;
mod slot;
mod table;
mod types;

use spirea_spirv::grammar::Op;
use spirea_spirv::{Inst, Program};
use spirea_val::ValidModule;

use crate::constants::Defaults;
use crate::data::Reflection;
use crate::resources::Resources;
use crate::types::TypeTable;

/// Describes `module`.
pub fn reflect(module: &ValidModule<'_>) -> Reflection {
    let program: &Program = module;
    let defaults = Defaults::new(program);
    let count = |id| defaults.count(id);
    let mut types = TypeTable::new(program, &count);
    let declared = |op| program.globals().filter(move |inst| inst.op() == op);

    let entry_points = entry_points::describe(program, &defaults, &mut types);
    let Resources { descriptors, push_constants, shader_records } = resources::describe(program, &defaults, &mut types);
    let specialization_constants = constants::describe(program, &defaults, |ty| types.index(ty));
    Reflection {
        spirv_version: program.version().to_string(),
        capabilities: declared(Op::Capability).filter_map(capability_name).collect(),
        extensions: declared(Op::Extension).map(|inst| inst.string(0).into_owned()).collect(),
        entry_points,
        descriptors,
        push_constants,
        shader_records,
        specialization_constants,
        types: types.finish(),
    }
}

fn capability_name(inst: Inst) -> Option<&'static str> {
    Some(inst.get::<spirea_spirv::grammar::Capability>(0)?.info().name())
}
