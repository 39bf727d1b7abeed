//! Gives threadgroup memory its initializer, which can only be zeros. Metal leaves it as it finds it.

use spirea_ir::analysis::Usage;
use spirea_ir::{Barrier, Binary, BuiltIn, Global, Module, Op, Scope, Space, Type, Value};

const BARRIER: Barrier = Barrier {
    waits: Some(Scope::Workgroup),
    scope: Scope::Workgroup,
    orders_workgroup: true,
    orders_buffers: false,
    orders_images: false,
};

pub(super) fn zero_workgroup_memory(m: &mut Module) {
    let is_zeroed = |it: &Global| it.space == Space::Workgroup && it.initializer != Value::NONE;
    if !m.globals.values().iter().any(is_zeroed) {
        return;
    }
    let usage = Usage::of(m);
    for index in 0..m.entry_points.len() {
        let (function, origin) = (m.entry_points[index].function, m.entry_points[index].origin);
        let mut variables = usage.globals_of(m, function);
        variables.retain(|id| is_zeroed(&m.globals[*id]));
        if variables.is_empty() {
            continue;
        }
        m.origin = origin;
        m.prepend(m.functions[function].body, |m| {
            let thread = m.read_built_in(BuiltIn::LocalInvocationIndex, Type::U32);
            let is_first = m.binary_with(Binary::Equal, thread, 0);
            m.if_then(is_first, |m| variables.iter().for_each(|&id| zero(m, m.globals[id].place)));
            m.statement(Op::Barrier(BARRIER), &[]);
        });
    }
}

/// An array goes by elements, so that no thread needs a copy of it.
fn zero(m: &mut Module, place: Value) {
    let ty = m.ty(place);
    if m.types.find(ty, |part| matches!(part, Type::Array(_))).is_none() {
        let zero = m.zero(ty);
        return m.store(place, zero);
    }
    m.for_each_part(ty, |m, index| {
        let part = m.access(place, &[index]);
        zero(m, part);
    });
}
