//! Gives workgroup memory its initializer, which can only be zeros, for a target that leaves it as it finds it.

use spirea_ir::analysis::Usage;
use spirea_ir::{Barrier, Binary, BuiltIn, Global, Length, Module, Op, Scope, Space, Type, Value, Values};

/// The workgroup waits, and orders its own memory.
pub const WORKGROUP_BARRIER: Barrier = Barrier {
    waits: Some(Scope::Workgroup),
    scope: Scope::Workgroup,
    orders_workgroup: true,
    orders_buffers: false,
    orders_images: false,
};

/// It reads a built-in, so it runs before the interface is lowered.
pub fn zero_workgroup_memory(m: &mut Module) {
    let is_zeroed = |it: &Global| it.space == Space::Workgroup && it.initializer != Value::NONE;
    if !m.globals.values().iter().any(is_zeroed) {
        return;
    }
    let usage = Usage::of(m);
    for index in 0..m.entry_points.len() {
        let (function, origin) = (m.entry_points[index].function, m.entry_points[index].origin);
        let globals = usage.globals_of(m, function).into_iter().map(|id| m.globals[id]);
        let variables: Values = globals.filter(is_zeroed).map(|it| it.place).collect();
        if variables.is_empty() {
            continue;
        }
        m.origin = origin;
        m.prepend(m.functions[function].body, |m| {
            let thread = m.read_built_in(BuiltIn::LocalInvocationIndex, Type::U32);
            zero_together(m, thread, &variables);
        });
    }
}

/// The `thread` whose index is 0 stores zeros in `variables`, and all wait for that.
pub fn zero_together(m: &mut Module, thread: Value, variables: &[Value]) {
    let is_first = m.binary_with(Binary::Equal, thread, 0);
    m.if_then(is_first, |m| variables.iter().for_each(|&variable| zero(m, variable)));
    m.statement(Op::Barrier(WORKGROUP_BARRIER), &[]);
}

/// Stores zeros in all of `place`. An array goes by elements, so that no thread needs a copy of it.
pub fn zero(m: &mut Module, place: Value) {
    let ty = m.ty(place);
    if m.types.find(ty, |part| matches!(part, Type::Array(_))).is_none() {
        let zero = m.zero(ty);
        return m.store(place, zero);
    }
    let zero_part = |m: &mut Module, index| {
        let part = m.access(place, &[index]);
        zero(m, part);
    };
    match m.types.as_array(ty).map(|array| array.length) {
        Some(Length::Specialized { value, .. } | Length::Override(value)) => {
            let count = m.convert(m.resolve(value), Type::U32);
            m.count_to(count, zero_part);
        }
        _ => m.for_each_part(ty, zero_part),
    }
}
