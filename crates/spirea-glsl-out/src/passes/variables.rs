//! What GLSL cannot say where it declares a variable.

use spirea_ir::{Barrier, Binary, BuiltIn, Global, Kind, Length, Marks, Module, Op, Scope, Space, Type, Value, Values};

use super::entry_point::at_start;
use crate::context::Context;
use crate::features::Feature;

/// Outputs and shared variables have no initializers, and a long list of zeros is better as a loop.
pub(super) fn lower_initializers(m: &mut Module) {
    let mut shared = Values::new();
    for id in m.globals.handles() {
        let Global { place, space, initializer, .. } = m.globals[id];
        let is_declarable = space == Space::Private && !is_long_zero(m, initializer);
        let is_foreign = space == Space::Output && !m.entry_points[0].outputs.contains(&id);
        if initializer == Value::NONE || is_declarable || is_foreign {
            continue;
        }
        m.globals[id].initializer = Value::NONE;
        m.origin = m[place].origin;
        match space {
            Space::Workgroup => shared.push(place),
            _ if m.op(initializer) == Op::Zero => at_start(m, |m| clear(m, place)),
            _ => at_start(m, |m| m.store(place, initializer)),
        }
    }
    if !shared.is_empty() {
        at_start(m, |m| clear_shared(m, &shared));
    }
}

/// Vulkan allows shared variables no initializer but zeros.
fn clear_shared(m: &mut Module, variables: &[Value]) {
    let index = m.read_built_in(BuiltIn::LocalInvocationIndex, Type::U32);
    let is_first = m.binary_with(Binary::Equal, index, 0);
    m.if_then(is_first, |m| variables.iter().for_each(|&variable| clear(m, variable)));
    let scope = Scope::Workgroup;
    let barrier =
        Barrier { waits: Some(scope), scope, orders_workgroup: true, orders_buffers: false, orders_images: false };
    m.statement(Op::Barrier(barrier), &[]);
}

fn is_long(m: &Module, ty: Type) -> bool {
    const MAX_WRITTEN_OUT: u32 = 16;
    let is_long_array = |part| {
        m.types.as_array(part).is_some_and(|array| {
            !matches!(array.length, Length::Fixed(..=MAX_WRITTEN_OUT)) || array.element.scalar().is_none()
        })
    };
    m.types.find(ty, is_long_array).is_some()
}

pub(super) fn is_long_zero(m: &Module, value: Value) -> bool {
    m.op(value) == Op::Zero && is_long(m, m.ty(value))
}

/// Stores zeros in all of `place`.
pub(super) fn clear(m: &mut Module, place: Value) {
    let ty = m.ty(place);
    let clear_part = |m: &mut Module, index| {
        let part = m.access(place, &[index]);
        clear(m, part);
    };
    match m.types.as_array(ty).map(|array| array.length) {
        Some(Length::Specialized { value, .. } | Length::Override(value)) => {
            let count = m.with_kind(m.resolve(value), Kind::Unsigned);
            let count = m.convert(count, Type::U32);
            m.count_to(count, clear_part);
        }
        _ if is_long(m, ty) => m.for_each_part(ty, clear_part),
        _ => {
            let zero = m.zero(ty);
            m.store(place, zero);
        }
    }
}

/// Later passes may lose the mark of an index, so it goes to the array, and all its variable indices are written so.
pub(super) fn mark_non_uniform_arrays(m: &mut Module, cx: &mut Context) {
    let is_array_of_descriptors = |m: &Module, it: &Global| {
        matches!(it.space, Space::Handle | Space::Uniform | Space::Storage) && matches!(m.ty(it.place), Type::Array(_))
    };
    if !m.globals.values().iter().any(|global| is_array_of_descriptors(m, global)) {
        return;
    }
    let mut arrays = Values::new();
    m.visit_all(|_, value| {
        let (texture, sampler) = m.texture_and_sampler(m.arg(value, 0));
        for place in [texture, sampler, m.arg(value, 1)] {
            let is_marked = m.path(place).next().is_some_and(|index| m[index].marks.contains(Marks::NON_UNIFORM));
            if is_marked && m.global_of(place).is_some_and(|id| is_array_of_descriptors(m, &m.globals[id])) {
                arrays.push(m.root(place));
            }
        }
    });
    for array in arrays {
        m[array].marks |= Marks::NON_UNIFORM;
        cx.features.need(m, Feature::NonUniform);
    }
}
