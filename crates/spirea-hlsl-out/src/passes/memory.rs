//! Constant buffers, byte-address buffers, and what several invocations share.

use spirea_back::lower::buffers::raw::lower_raw_buffers;
use spirea_back::lower::device_barriers::{declared_coherence, is_coherent};
use spirea_back::lower::resource_arrays::split_resource_arrays;
use spirea_back::lower::widths::TypeRules;
use spirea_back::refusal::UNSUPPORTED_RESOURCE;
use spirea_back::resource::{Access, Resource};
use spirea_ir::analysis::Usage;
use spirea_ir::{Handle, Length, Marks, Module, Op, Result, Space, Type, Value, Values};

use crate::context::{Context, HLSL};
use crate::model::ShaderModel;
use crate::packing::Packer;

/// Of one constant buffer.
const MAX_ROWS: u32 = 4096;

/// It runs first, since a pass that replaces an index drops its mark. So one mark stands for every index in the module.
pub(super) fn note_varying_indices(m: &mut Module, cx: &mut Context) -> Result {
    let has_arrays = cx.resources.iter().any(|it| matches!(m.ty(m.globals[it.global].place), Type::Array(_)));
    let mut values = (0..m.size()).map(Value::from_index);
    cx.has_varying_indices = has_arrays && values.any(|value| m[value].marks.contains(Marks::NON_UNIFORM));
    Ok(())
}

/// Direct3D checks the bounds of each resource, but not those of an array of descriptors.
pub(super) fn may_fault(m: &Module, access: Value) -> bool {
    let is_computed = |place: Value| {
        let is_descriptor = m.global_of(place).is_some_and(|global| m.globals[global].binding.is_some());
        is_descriptor && matches!(m.steps(place).next(), Some((Type::Array(_), index)) if !m.op(index).is_literal())
    };
    let (place, sampler) = m.texture_and_sampler(m.arg(access, 0));
    matches!(m.op(access), Op::Load | Op::Image(_) | Op::ArrayLength) && (is_computed(place) || is_computed(sampler))
}

/// HLSL says only of a whole resource that it is coherent.
pub(super) fn mark_coherent_resources(m: &mut Module, cx: &mut Context) -> Result {
    coherent_variables(m, &cx.resources).into_iter().for_each(|variable| m[variable].marks |= Marks::COHERENT);
    Ok(())
}

fn coherent_variables(m: &Module, resources: &[Resource]) -> Values {
    let mut coherent = Values::new();
    let mut is_declared = declared_coherence(m);
    let mut may_be_written = false;
    for global in resources.iter().map(|it| &m.globals[it.global]) {
        let inner = m.types.without_arrays(m.ty(global.place));
        if global.space == Space::Storage || matches!(inner, Type::Texture(texture) if texture.storage.is_some()) {
            may_be_written = true;
            if is_declared(global.place) {
                coherent.push(global.place);
            }
        }
    }
    if may_be_written {
        m.visit_all(|_, value| {
            if is_coherent(m[value].marks) && matches!(m.op(value), Op::Load | Op::Store | Op::Image(_)) {
                coherent.push(m.root(m.texture_and_sampler(m.arg(value, 0)).0));
            }
        });
    }
    coherent
}

/// Model 5.0 indexes descriptors only by literals.
pub(super) fn lower_resource_arrays(m: &mut Module, cx: &mut Context) -> Result {
    let lengths = &cx.options.array_lengths;
    if cx.model() < ShaderModel::SPACES {
        return split_resource_arrays(m, &mut cx.resources, HLSL, |descriptor| lengths.get(&descriptor).copied());
    }
    for resource in &cx.resources {
        let place = m.globals[resource.global].place;
        let Some(array) = m.types.as_array(m.ty(place)) else { continue };
        if let Type::Array(_) = array.element {
            m.origin = m[place].origin;
            let error = m.refuse(UNSUPPORTED_RESOURCE, "an array of descriptors has several dimensions");
            return Err(error.help("declare one array, and compute the index"));
        }
        if let (Length::Runtime, Some(&length @ 1..)) =
            (array.length, resource.descriptor().and_then(|it| lengths.get(&it)))
        {
            m[place].ty = m.types.array(array.element, Length::Fixed(length));
        }
    }
    Ok(())
}

pub(super) fn lower_memory(m: &mut Module, cx: &mut Context) -> Result {
    let mut usage = cx.resource_usage.take().unwrap_or_else(|| Usage::of(m));
    usage.cover(m);
    let types = TypeRules { max_elements: MAX_ROWS, ..cx.type_rules() };
    let mut packer = Packer::new(types.has_scalar);
    lower_raw_buffers(m, &mut cx.resources, &usage, types, &mut |types, block| packer.fits(types, block))?;
    cx.has_padding = packer.has_padding;
    let is_agreed = |it: &&mut Resource| cx.agreement.writable.contains(&it.source);
    cx.resources.iter_mut().filter(is_agreed).for_each(|it| it.access = Access::ReadWrite);
    Ok(())
}
