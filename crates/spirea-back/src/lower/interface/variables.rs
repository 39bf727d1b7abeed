//! What becomes of the variables of an interface, and what they say about their entry point.

use spirea_ir::analysis::Usage;
use spirea_ir::{
    BuiltIn, EntryPoint, FunctionId, Global, GlobalId, Has, Io, Module, Op, Result, Sampling, Space, Value, few,
};

use crate::print::literals::is_finite_literal;

pub(super) fn is_entry(m: &Module, function: FunctionId) -> bool {
    m.functions[function].entry_point.is_some()
}

pub fn writes_resources(m: &Module, usage: &Usage, entry: FunctionId) -> bool {
    let is_resource = |id: GlobalId| matches!(m.globals[id].space, Space::Storage | Space::Handle);
    usage.globals_of(m, entry).into_iter().any(|id| is_resource(id) && usage.is_written(id))
}

/// In Vulkan a shader runs for each sample if it declares an input that belongs to one, even if it never reads that.
pub fn is_per_sample(m: &Module, entry: &EntryPoint) -> bool {
    let is_of_sample = |io: Io| {
        io.sampling == Sampling::Sample || matches!(io.built_in, Some(BuiltIn::SampleId | BuiltIn::SamplePosition))
    };
    let has_such_member = |ty| m.types.members(ty).iter().any(|member| is_of_sample(member.io));
    let mut inputs = entry.inputs.iter().map(|&id| &m.globals[id]);
    inputs.any(|input| is_of_sample(input.io) || m.types.find(m.ty(input.place), has_such_member).is_some())
}

/// Makes outputs private, or local where one entry point alone has them. Initializers become stores, unless they are
/// literals that digits can spell.
pub fn localize_variables(m: &mut Module, usage: &mut Usage) -> Result {
    // An entry point reads each of its outputs as it returns.
    for entry in &m.entry_points {
        for &output in &entry.outputs {
            let users = &mut usage.globals[output].functions;
            if users.last() != Some(&entry.function) {
                users.push(entry.function);
            }
        }
    }
    // A proof of uniformity follows a local variable, but not a private one.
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
        if initializer != Value::NONE && (is_local || !is_finite_literal(m, initializer)) {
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
