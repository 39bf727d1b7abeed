//! What GLSL cannot say where it declares a variable.

use spirea_back::lower::workgroup_memory::{zero, zero_workgroup_memory};
use spirea_ir::{Global, Length, Marks, Module, Op, Space, Type, Value, Values};

use super::entry_point::at_start;
use crate::context::Context;
use crate::features::Feature;

/// Outputs and shared variables have no initializers, and a long list of zeros is better as a loop.
pub(super) fn lower_initializers(m: &mut Module) {
    zero_workgroup_memory(m);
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
            Space::Workgroup => {}
            _ if m.op(initializer) == Op::Zero => at_start(m, |m| zero(m, place)),
            _ => at_start(m, |m| m.store(place, initializer)),
        }
    }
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
