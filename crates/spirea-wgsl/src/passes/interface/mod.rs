//! Turns input variables into the parameters of entry points, and output variables into their results.
//!
//! A variable that only entry points touch disappears into them. One that other functions use stays as a private
//! variable, except for the built-ins that are the same across a workgroup: those are passed down as arguments, because
//! WGSL would no longer know that of a copy.

mod built_ins;
mod contents;
mod inputs;
mod locations;
mod outputs;
mod sample_rate;

use super::prelude::*;

pub(super) fn lower_interface(m: &mut Module, cx: &mut Context<'_>) -> Result {
    built_ins::split_blocks(m);
    let mut usage = Usage::of(m);
    sample_rate::check_sample_position(m, cx, &usage)?;
    cx.signatures.resize_with(m.entry_points.len(), Signature::default);
    inputs::lower_inputs(m, cx, &usage)?;
    outputs::lower_outputs(m, cx, &usage)?;
    localize_variables(m, &mut usage)?;
    cx.resource_usage = Some(usage);
    Ok(())
}

fn is_entry(m: &Module, function: FunctionId) -> bool {
    m.functions[function].entry_point.is_some()
}

fn writes_resources(m: &Module, usage: &Usage, entry: FunctionId) -> bool {
    let is_resource = |id: GlobalId| matches!(m.globals[id].space, Space::Storage | Space::Handle);
    usage.globals_of(m, entry).into_iter().any(|id| is_resource(id) && usage.is_written(id))
}

/// Makes outputs private, or local where one entry point alone has them. Initializers become stores, unless they are
/// literals that WGSL can write.
fn localize_variables(m: &mut Module, usage: &mut Usage) -> Result {
    // An entry point reads each of its outputs as it returns.
    for entry in &m.entry_points {
        for &output in &entry.outputs {
            let users = &mut usage.globals[output].functions;
            if users.last() != Some(&entry.function) {
                users.push(entry.function);
            }
        }
    }
    // WGSL follows the uniformity of a local variable, but not of a private one.
    let has_barriers = m.has(Has::BARRIER);
    for id in usage.globals.handles() {
        let Global { place, space, initializer, .. } = m.globals[id];
        if !matches!(space, Space::Output | Space::Private) {
            continue;
        }
        let users = &usage.globals[id].functions;
        let is_local = matches!(users[..], [only] if is_entry(m, only)) && (space == Space::Output || has_barriers);
        m.globals[id].space = Space::Private;
        if is_local {
            m[place].op = Op::Local;
        }
        if initializer != Value::NONE && (is_local || !super::constant_expressions::is_finite_literal(m, initializer)) {
            m.globals[id].initializer = Value::NONE;
            let every_entry = m.entry_points.iter().map(|entry| entry.function).take_while(|_| !users.is_empty());
            for entry in if is_local { users.clone() } else { few(every_entry) } {
                m.prepend(m.functions[entry].body, |m| m.store(place, initializer));
            }
            m.check_growth()?;
        }
    }
    Ok(())
}
