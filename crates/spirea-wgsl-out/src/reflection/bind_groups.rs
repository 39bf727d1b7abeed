//! The layout of a pipeline.
//!
//! Each entry is the most lenient one that the shaders allow: a float texture must be filterable only if a filtering
//! sampler reads it, and a sampler may filter unless it reads a texture that cannot be filtered.

use spirea_back::resource::{Access, Resource, SamplerRole};
use spirea_ir::{Dim, Kind, Module, Space, Texture, Type};

use super::Finished;
use super::data::{
    BindGroup, Binding, BindingLayout, BufferType, Change, SampleType, SamplerType, StorageAccess, ViewDimension,
};
use crate::context::Context;

pub(super) fn bind_groups(own: &Finished<'_>, pipeline: &[Finished<'_>]) -> Vec<BindGroup> {
    let mut all = Vec::with_capacity(pipeline.iter().map(|it| it.cx.resources.len()).sum());
    for module in pipeline {
        all.extend(
            module.cx.resources.iter().filter_map(|it| Some((it.slot?, module.visibility[it.global], module, it))),
        );
    }
    // Of the variables in one slot, one that is used says what the slot takes.
    all.sort_by_key(|&(slot, visibility, ..)| (slot, visibility == 0));
    let mut groups = Vec::new();
    for sharers in all.chunk_by(|a, b| a.0 == b.0) {
        let (slot, _, module, resource) = sharers[0];
        let named = sharers.iter().find(|it| std::ptr::eq(it.2, own));
        let mut entry = Binding {
            binding: slot.binding,
            visibility: 0,
            layout: layout(module.m, module.cx, resource),
            name: named.map(|it| own.written.identifiers.value(own.m.globals[it.3.global].place).to_owned()),
            source: resource.source,
            changes: changes(module, resource),
            texel_format: module.cx.texel_formats.get(&resource.global).copied(),
        };
        for &(_, visibility, _, sharer) in sharers.iter().filter(|it| it.1 != 0) {
            entry.visibility |= visibility;
            match &mut entry.layout {
                BindingLayout::Buffer { min_binding_size, .. } => {
                    *min_binding_size = u64::from(sharer.min_size).max(*min_binding_size);
                }
                BindingLayout::Texture { sample_type: ty @ SampleType::UnfilterableFloat, .. }
                    if sharer.is_filtered =>
                {
                    *ty = SampleType::Float;
                }
                _ => {}
            }
        }
        groups.resize_with(slot.group as usize + 1, BindGroup::default);
        groups[slot.group as usize].entries.push(entry);
    }
    groups
}

pub(super) fn immediate_size(pipeline: &[Finished<'_>]) -> u32 {
    let immediates = pipeline.iter().flat_map(|it| &it.cx.resources).filter(|it| it.slot.is_none());
    immediates.map(|it| it.min_size.next_multiple_of(4)).max().unwrap_or(0)
}

/// What `resource` takes, before the filtering of a texture is considered.
pub(crate) fn layout(m: &Module, cx: &Context, resource: &Resource) -> BindingLayout {
    let global = &m.globals[resource.global];
    match (m.ty(global.place), cx.format_of(resource)) {
        (Type::Sampler { compares }, _) => BindingLayout::Sampler {
            ty: match resource.role {
                _ if compares => SamplerType::Comparison,
                Some(SamplerRole::NonFiltering) => SamplerType::NonFiltering,
                _ => SamplerType::Filtering,
            },
        },
        (Type::Texture(texture), Some(format)) => {
            let access = match resource.access {
                Access::Read => StorageAccess::ReadOnly,
                Access::Write => StorageAccess::WriteOnly,
                Access::ReadWrite => StorageAccess::ReadWrite,
            };
            BindingLayout::StorageTexture { access, format, view_dimension: view_dimension(texture) }
        }
        (Type::Texture(texture), None) => BindingLayout::Texture {
            sample_type: match texture.texel.kind {
                _ if texture.is_depth => SampleType::Depth,
                Kind::Signed => SampleType::Sint,
                Kind::Unsigned => SampleType::Uint,
                _ => SampleType::UnfilterableFloat,
            },
            view_dimension: view_dimension(texture),
            multisampled: texture.is_multisampled,
        },
        _ => BindingLayout::Buffer {
            ty: match (global.space, resource.access) {
                (Space::Storage, Access::Read) => BufferType::ReadOnlyStorage,
                (Space::Storage, _) => BufferType::Storage,
                _ => BufferType::Uniform,
            },
            has_dynamic_offset: cx.options_of(resource).has_dynamic_offset,
            min_binding_size: resource.min_size.into(),
        },
    }
}

fn view_dimension(texture: Texture) -> ViewDimension {
    match (texture.dim, texture.is_arrayed) {
        (Dim::Dim1D, _) => ViewDimension::D1,
        (Dim::Dim3D, _) => ViewDimension::D3,
        (Dim::Cube, false) => ViewDimension::Cube,
        (Dim::Cube, true) => ViewDimension::CubeArray,
        (_, false) => ViewDimension::D2,
        (_, true) => ViewDimension::D2Array,
    }
}

fn changes(module: &Finished<'_>, resource: &Resource) -> Vec<Change> {
    let ty = module.m.ty(module.m.globals[resource.global].place);
    let (now, declared) = match (ty, module.cx.declared_texture(resource)) {
        _ if resource.role == Some(SamplerRole::State) => return vec![Change::SamplerAsBuffer],
        (Type::Texture(now), Some(declared)) => (now, declared),
        (_, Some(declared)) if module.cx.texel_formats.contains_key(&resource.global) => {
            return vec![if declared.dim == Dim::Buffer { Change::TexelBufferAsBuffer } else { Change::ImageAsBuffer }];
        }
        _ => return Vec::new(),
    };
    let is_attachment = declared.dim == Dim::SubpassData;
    let all = [
        (Change::InputAttachmentAsTexture, is_attachment),
        (Change::StorageImageAsTexture, declared.storage.is_some() && now.storage.is_none() && !is_attachment),
        (Change::D1AsD2, declared.dim == Dim::Dim1D && now.dim != Dim::Dim1D),
        (Change::CubeAsD2Array, declared.dim == Dim::Cube && now.dim != Dim::Cube),
    ];
    all.into_iter().filter(|it| it.1).map(|it| it.0).collect()
}
