//! Turns input variables into the parameters of entry points, and output variables into their results.
//!
//! A variable that only entry points touch disappears into them. One that other functions use stays as a private
//! variable, except for the built-ins that are the same across a workgroup: those are passed down as arguments, because
//! WGSL would no longer know that of a copy.

mod built_ins;
mod inputs;
mod locations;
mod outputs;
mod sample_position;

use super::prelude::*;

pub(super) fn lower_interface(m: &mut Module, cx: &mut Context<'_>) -> Result {
    built_ins::split_blocks(m);
    let usage = Usage::of(m);
    sample_position::check_sample_position(m, cx, &usage)?;
    cx.signatures.resize_with(m.entry_points.len(), Signature::default);
    inputs::lower_inputs(m, cx, &usage)?;
    outputs::lower_outputs(m, cx, &usage)?;
    localize_variables(m, &usage);
    cx.resource_usage = Some(usage);
    Ok(())
}

fn is_entry(m: &Module, function: FunctionId) -> bool {
    m.entry_points.iter().any(|entry| entry.function == function)
}

/// Makes outputs private, or local where one entry point alone has them. Initializers become stores, unless they are
/// literals that WGSL can write.
fn localize_variables(m: &mut Module, usage: &Usage) {
    // WGSL follows the uniformity of a local variable, but not of a private one.
    let has_barriers = m.has(Has::BARRIER);
    for id in usage.globals.handles() {
        let Global { place, space, initializer, .. } = m.globals[id];
        if !matches!(space, Space::Output | Space::Private) {
            continue;
        }
        let owners = m.entry_points.iter().filter(|entry| entry.outputs.contains(&id)).map(|entry| entry.function);
        let mut users = few::<[FunctionId; 4]>(usage.globals[id].functions.iter().copied().chain(owners));
        users.dedup();
        let is_local = matches!(users[..], [only] if is_entry(m, only)) && (space == Space::Output || has_barriers);
        m.globals[id].space = Space::Private;
        if is_local {
            m[place].op = Op::Local;
        }
        if initializer != Value::NONE && (is_local || !super::constant_expressions::is_finite_literal(m, initializer)) {
            m.globals[id].initializer = Value::NONE;
            let entries: Vec<_> = m.entry_points.iter().map(|entry| entry.function).collect();
            for entry in
                entries.into_iter().filter(|entry| if is_local { users.contains(entry) } else { !users.is_empty() })
            {
                m.prepend(m.functions[entry].body, |m| m.store(place, initializer));
            }
        }
    }
}
