//! Turns input variables into the parameters of entry points, and output variables into their results.

mod built_ins;
mod inputs;
mod outputs;
mod stage_in;

use spirea_back::lower::interface::blocks::split_blocks;
use spirea_back::lower::interface::carried::Carriers;
use spirea_back::lower::interface::clip_distances::{receive_clip_distances, send_clip_distances};
use spirea_back::lower::interface::variables::localize_variables;
use spirea_back::refusal::UNSUPPORTED_INTERFACE;
use spirea_back::signature::{Signature, Varying};
use spirea_ir::analysis::Usage;
use spirea_ir::{BuiltIn, Global, Has, Module, Result, Space, Type, Value};

pub(crate) use self::built_ins::CLIP_DISTANCE;
use crate::context::{Context, StageIn};

/// A fragment function has no clip distances, so varyings carry them, at locations that no device has.
const FIRST_CLIP_LOCATION: u32 = 1000;

pub(super) fn lower_interface(m: &mut Module, cx: &mut Context) -> Result {
    split_blocks(m);
    let mut usage = Usage::of(m);
    refuse_addresses(m, &usage)?;
    let has_clip_distances = m.globals.iter().any(|(id, global)| {
        global.io.built_in == Some(BuiltIn::ClipDistance) && (usage.is_used(id) || global.initializer != Value::NONE)
    });
    if has_clip_distances {
        let mut carriers = Carriers { first_location: FIRST_CLIP_LOCATION, added: Vec::new() };
        receive_clip_distances(m, &usage, &mut carriers)?;
        send_clip_distances(m, &usage, &mut carriers)?;
        usage = Usage::of(m);
    }
    cx.signatures.resize_with(m.entry_points.len(), Signature::default);
    cx.stage_ins.resize_with(m.entry_points.len(), StageIn::default);
    let interpolated = stage_in::interpolated_inputs(m)?;
    inputs::lower_inputs(m, cx, &usage)?;
    stage_in::gather_locations(m, cx, &interpolated)?;
    outputs::lower_outputs(m, cx, &usage)?;
    localize_variables(m, &mut usage)?;
    cx.usage = Some(usage);
    Ok(())
}

fn refuse_addresses(m: &mut Module, usage: &Usage) -> Result {
    let passes_address = |global: &Global| {
        matches!(global.space, Space::Input | Space::Output)
            && m.types.find(m.ty(global.place), |it| it == Type::Address).is_some()
    };
    let globals = m.globals.iter().filter(|it| m.has(Has::OTHER_WIDTH) && passes_address(it.1));
    let Some(origin) = globals.filter_map(|it| usage.globals[it.0].first_use).min() else { return Ok(()) };
    m.origin = origin;
    Err(m.refuse(UNSUPPORTED_INTERFACE, "MSL cannot pass an address between stages").help("pass it as a `uvec2`"))
}

/// Refuses the first of `varyings` that Metal cannot pass. A `limit` is how many locations there are, and of what.
fn check_locations(m: &mut Module, varyings: &[Varying], limit: Option<(u32, &str)>) -> Result {
    for varying in varyings {
        m.origin = varying.origin;
        if varying.ty.scalar().is_some_and(|it| it.bits == 64) {
            let error = m.refuse(UNSUPPORTED_INTERFACE, "MSL has no inputs or outputs of 64 bits");
            return Err(error.help("pass each as two 32-bit integers"));
        } else if let Some((count, what)) = limit.filter(|limit| varying.io.location >= Some(limit.0)) {
            let error = m.refuse(UNSUPPORTED_INTERFACE, format_args!("Metal has only {count} {what}"));
            return Err(error.help(format_args!("give it a location below {count}")));
        }
    }
    Ok(())
}
