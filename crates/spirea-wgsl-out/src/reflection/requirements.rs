//! What a device must have beyond WebGPU's defaults.

use std::collections::BTreeMap;

use spirea_back::signature::{Signature, Varying};
use spirea_ir::{self as ir, Space};
use spirea_wgsl_spec::{Enable, round_up};

use super::Finished;
use super::data::{BindGroup, Binding, BindingLayout, BufferType, StorageAccess};
use crate::context::add_once;
use crate::formats::StorageFormat;
use crate::sizes::Sizes;

/// The functions of the language feature `packed_4x8_integer_dot_product`.
const PACKED_BYTES: [&str; 6] = ["dot4I8Packed", "dot4U8Packed", "pack4xI8", "pack4xU8", "unpack4xI8", "unpack4xU8"];

fn entries(groups: &[BindGroup]) -> impl Iterator<Item = &Binding> {
    groups.iter().flat_map(|group| &group.entries)
}

fn storage_textures(groups: &[BindGroup]) -> impl Iterator<Item = (StorageFormat, StorageAccess)> {
    entries(groups).filter_map(|entry| match entry.layout {
        BindingLayout::StorageTexture { format, access, .. } => Some((format, access)),
        _ => None,
    })
}

pub(super) fn features(pipeline: &[Finished<'_>], groups: &[BindGroup]) -> Vec<&'static str> {
    let mut all = Vec::new();
    for Finished { cx, written, .. } in pipeline {
        all.extend(cx.enables.iter().copied().chain(written.uses_f16.then_some(Enable::F16)).map(Enable::feature));
    }
    for (format, access) in storage_textures(groups) {
        all.extend(format.feature());
        all.extend((access == StorageAccess::ReadWrite && !format.is_read_write()).then_some("texture-formats-tier2"));
    }
    all.sort_unstable();
    all.dedup();
    all
}

pub(super) fn language_features(
    pipeline: &[Finished<'_>],
    groups: &[BindGroup],
    immediate_size: u32,
) -> Vec<&'static str> {
    let mut all = Vec::new();
    let mut need = |feature, is_needed: bool| {
        if is_needed {
            add_once(&mut all, feature);
        }
    };
    need("immediate_address_space", immediate_size > 0);
    for (format, access) in storage_textures(groups) {
        need("readonly_and_readwrite_storage_textures", access != StorageAccess::WriteOnly);
        need("texture_formats_tier1", format.feature() == Some("texture-formats-tier1"));
    }
    for Finished { m, cx, .. } in pipeline {
        for input in cx.signatures.iter().flat_map(|it| &it.inputs) {
            need("subgroup_id", matches!(input.built_in, Some("subgroup_id" | "num_subgroups")));
        }
        for intrinsic in m.intrinsics.values() {
            need("readonly_and_readwrite_storage_textures", intrinsic.name == "textureBarrier");
            need("packed_4x8_integer_dot_product", PACKED_BYTES.contains(&intrinsic.name));
        }
    }
    all.sort_unstable();
    all
}

/// The limits that are above their defaults so far.
#[derive(Default)]
struct Limits(BTreeMap<&'static str, u64>);

/// The limits on how many bindings of a kind one stage sees: for any stage, then for the vertex and the fragment stage.
const PER_STAGE: [(&[&str], u64); 5] = [
    (&["maxUniformBuffersPerShaderStage"], 12),
    (&["maxStorageBuffersPerShaderStage", "maxStorageBuffersInVertexStage", "maxStorageBuffersInFragmentStage"], 8),
    (&["maxSamplersPerShaderStage"], 16),
    (&["maxSampledTexturesPerShaderStage"], 16),
    (&["maxStorageTexturesPerShaderStage", "maxStorageTexturesInVertexStage", "maxStorageTexturesInFragmentStage"], 4),
];

pub(super) fn limits(
    pipeline: &[Finished<'_>],
    groups: &[BindGroup],
    immediate_size: u32,
) -> BTreeMap<&'static str, u64> {
    let mut limits = Limits::default();
    limits.need("maxImmediateSize", 64, immediate_size.into());
    limits.bindings(groups);
    for module in pipeline {
        for (index, (entry, signature)) in module.m.entry_points.iter().zip(&module.cx.signatures).enumerate() {
            match entry.stage {
                ir::Stage::Vertex => limits.vertex(module, signature),
                ir::Stage::Fragment => limits.fragment(signature),
                _ => limits.compute(module, index),
            }
        }
    }
    limits.0
}

impl Limits {
    fn need(&mut self, limit: &'static str, default: u64, value: u64) {
        if value > default {
            let needed = self.0.entry(limit).or_default();
            *needed = value.max(*needed);
        }
    }

    fn bindings(&mut self, groups: &[BindGroup]) {
        self.need("maxBindGroups", 4, groups.len() as u64);
        let mut counts = [[0; 3]; PER_STAGE.len()];
        let mut dynamic = [0; 2];
        for entry in entries(groups) {
            self.need("maxBindingsPerBindGroup", 1000, u64::from(entry.binding) + 1);
            let kind = match entry.layout {
                BindingLayout::Buffer { ty, has_dynamic_offset, min_binding_size } => {
                    let kind = usize::from(ty != BufferType::Uniform);
                    let (limit, default) =
                        [("maxUniformBufferBindingSize", 1 << 16), ("maxStorageBufferBindingSize", 1 << 27)][kind];
                    self.need(limit, default, min_binding_size);
                    self.need("maxBufferSize", 1 << 28, min_binding_size);
                    dynamic[kind] += u64::from(has_dynamic_offset);
                    kind
                }
                BindingLayout::Sampler { .. } => 2,
                BindingLayout::Texture { .. } => 3,
                BindingLayout::StorageTexture { .. } => 4,
            };
            (0..3).for_each(|stage| counts[kind][stage] += u64::from(entry.visibility >> stage & 1));
        }
        self.need("maxDynamicUniformBuffersPerPipelineLayout", 8, dynamic[0]);
        self.need("maxDynamicStorageBuffersPerPipelineLayout", 4, dynamic[1]);
        for ((names, default), [vertex, fragment, compute]) in PER_STAGE.into_iter().zip(counts) {
            let counts = [vertex.max(fragment).max(compute), vertex, fragment];
            names.iter().zip(counts).for_each(|(name, count)| self.need(name, default, count));
        }
    }

    fn vertex(&mut self, module: &Finished<'_>, Signature { inputs, outputs }: &Signature) {
        self.need("maxVertexAttributes", 16, end_of_locations(inputs));
        let clip_distances = outputs.iter().find(|it| it.built_in == Some("clip_distances"));
        let clip_slots = clip_distances.and_then(|it| module.m.types.part_count(it.ty)).unwrap_or(0).div_ceil(4);
        self.need("maxInterStageShaderVariables", 16, end_of_locations(outputs) + u64::from(clip_slots));
    }

    fn fragment(&mut self, Signature { inputs, outputs }: &Signature) {
        let count = inputs.iter().filter(|it| it.built_in != Some("position")).count();
        self.need("maxInterStageShaderVariables", 16, end_of_locations(inputs).max(count as u64));
        self.need("maxColorAttachments", 8, end_of_locations(outputs));
    }

    fn compute(&mut self, module: &Finished<'_>, index: usize) {
        let m = module.m;
        let [x, y, z] = module.workgroup_size(&m.entry_points[index]).unwrap_or([1; 3]).map(u64::from);
        self.need("maxComputeWorkgroupSizeX", 256, x);
        self.need("maxComputeWorkgroupSizeY", 256, y);
        self.need("maxComputeWorkgroupSizeZ", 64, z);
        self.need("maxComputeInvocationsPerWorkgroup", 256, (x * y).saturating_mul(z));
        let mut sizes = Sizes::new(m, Some(&module.defaults));
        let shared = module.used[index].iter().map(|&it| &m.globals[it]).filter(|it| it.space == Space::Workgroup);
        let bytes = shared.map(|it| round_up(sizes.of(m.ty(it.place)), 16)).fold(0, u64::saturating_add);
        self.need("maxComputeWorkgroupStorageSize", 16_384, bytes);
    }
}

fn end_of_locations(varyings: &[Varying]) -> u64 {
    varyings.iter().filter_map(|it| it.io.location).max().map_or(0, |last| u64::from(last) + 1)
}
