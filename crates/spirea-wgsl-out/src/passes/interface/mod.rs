//! Turns input variables into the parameters of entry points, and output variables into their results.

mod built_ins;
mod carried;
mod inputs;
mod outputs;
mod sample_rate;

use spirea_back::lower::interface::blocks::split_blocks;
use spirea_back::lower::interface::variables::localize_variables;
use spirea_back::signature::Signature;
use spirea_ir::analysis::Usage;
use spirea_ir::{Module, Result};

use crate::context::Context;

pub(super) fn lower_interface(m: &mut Module, cx: &mut Context) -> Result {
    split_blocks(m);
    carried::carry_built_ins(m, cx)?;
    let mut usage = Usage::of(m);
    sample_rate::check_sample_position(m, cx, &usage)?;
    m.entry_points.iter().for_each(|_| cx.signatures.push(Signature::default()));
    inputs::lower_inputs(m, cx, &usage)?;
    outputs::lower_outputs(m, cx, &usage)?;
    localize_variables(m, &mut usage)?;
    cx.resource_usage = Some(usage);
    Ok(())
}
