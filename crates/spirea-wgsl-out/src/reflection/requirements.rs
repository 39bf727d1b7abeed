//! What a device must have beyond WebGPU's defaults.

use std::collections::BTreeMap;

use spirea_ir::Space;
use spirea_wgsl_spec::{Enable, round_up};

use super::Finished;
use super::data::{BindGroup, Binding, BindingLayout, BufferType, EntryPoint, Stage, StorageAccess};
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

pub(super) fn features(enables: impl Iterator<Item = Enable>, groups: &[BindGroup]) -> Vec<&'static str> {
    let mut all: Vec<_> = enables.map(Enable::feature).collect();
    for (format, access) in storage_textures(groups) {
        all.extend(format.feature());
        all.extend((access == StorageAccess::ReadWrite && !format.is_read_write()).then_some("texture-formats-tier2"));
    }
    all.sort_unstable();
    all.dedup();
    all
}

/// Adds to `all` those that the layout needs.
pub(super) fn language_features(
    mut all: Vec<&'static str>,
    groups: &[BindGroup],
    immediate_size: u32,
) -> Vec<&'static str> {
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
    all.sort_unstable();
    all
}

/// The language features that the code of some translations uses.
pub(super) fn used_by_code(pipeline: &[Finished<'_>]) -> Vec<&'static str> {
    let built_ins =
        pipeline.iter().flat_map(|it| &it.cx.signatures).flat_map(|it| &it.inputs).filter_map(|it| it.built_in);
    let functions = pipeline.iter().flat_map(|it| it.m.intrinsics.values()).map(|it| it.name);
    let mut all = Vec::new();
    for name in built_ins.chain(functions) {
        match name {
            "subgroup_id" | "num_subgroups" => add_once(&mut all, "subgroup_id"),
            "textureBarrier" => add_once(&mut all, "readonly_and_readwrite_storage_textures"),
            _ if PACKED_BYTES.contains(&name) => add_once(&mut all, "packed_4x8_integer_dot_product"),
            _ => {}
        }
    }
    all
}

/// What an entry point takes of a device's limits, beyond what its reflection shows.
pub(super) struct Room {
    pub clip_distances: u32,
    pub workgroup_bytes: u64,
}

pub(super) fn rooms<'a>(module: &'a Finished<'_>) -> impl Iterator<Item = Room> + 'a {
    let m = module.m;
    let mut sizes = Sizes::new(m, Some(&module.defaults));
    module.cx.signatures.iter().zip(&module.used).map(move |(signature, used)| {
        let clip_distances = signature.outputs.iter().find(|it| it.built_in == Some("clip_distances"));
        let shared = used.iter().map(|&it| &m.globals[it]).filter(|it| it.space == Space::Workgroup);
        Room {
            clip_distances: clip_distances.and_then(|it| m.types.part_count(it.ty)).unwrap_or(0),
            workgroup_bytes: shared.map(|it| round_up(sizes.of(m.ty(it.place)), 16)).fold(0, u64::saturating_add),
        }
    })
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

pub(super) fn limits<'a>(
    stages: impl Iterator<Item = (&'a EntryPoint, Room)>,
    groups: &[BindGroup],
    immediate_size: u32,
) -> BTreeMap<&'static str, u64> {
    let mut limits = Limits::default();
    limits.need("maxImmediateSize", 64, immediate_size.into());
    limits.bindings(groups);
    for (entry, room) in stages {
        match entry.stage {
            Stage::Vertex => limits.vertex(entry, &room),
            Stage::Fragment => limits.fragment(entry),
            Stage::Compute => limits.compute(entry, &room),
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
            let kinds: &[usize] = match entry.layout {
                BindingLayout::Buffer { ty, has_dynamic_offset, min_binding_size } => {
                    let kind = usize::from(ty != BufferType::Uniform);
                    let (limit, default) =
                        [("maxUniformBufferBindingSize", 1 << 16), ("maxStorageBufferBindingSize", 1 << 27)][kind];
                    self.need(limit, default, min_binding_size);
                    self.need("maxBufferSize", 1 << 28, min_binding_size);
                    dynamic[kind] += u64::from(has_dynamic_offset);
                    &[0, 1][kind..=kind]
                }
                BindingLayout::Sampler { .. } => &[2],
                BindingLayout::Texture { .. } => &[3],
                BindingLayout::StorageTexture { .. } => &[4],
                // WebGPU counts it as a uniform buffer, a sampler and four textures.
                BindingLayout::ExternalTexture {} => &[0, 2, 3, 3, 3, 3],
            };
            for &kind in kinds {
                (0..3).for_each(|stage| counts[kind][stage] += u64::from(entry.visibility >> stage & 1));
            }
        }
        self.need("maxDynamicUniformBuffersPerPipelineLayout", 8, dynamic[0]);
        self.need("maxDynamicStorageBuffersPerPipelineLayout", 4, dynamic[1]);
        for ((names, default), [vertex, fragment, compute]) in PER_STAGE.into_iter().zip(counts) {
            let counts = [vertex.max(fragment).max(compute), vertex, fragment];
            names.iter().zip(counts).for_each(|(name, count)| self.need(name, default, count));
        }
    }

    fn vertex(&mut self, entry: &EntryPoint, room: &Room) {
        self.need("maxVertexAttributes", 16, end_of(entry.vertex_attributes.iter().map(|it| it.shader_location)));
        let end = end_of(entry.varyings.iter().map(|it| it.location));
        self.need("maxInterStageShaderVariables", 16, end + u64::from(room.clip_distances.div_ceil(4)));
    }

    fn fragment(&mut self, entry: &EntryPoint) {
        let count = entry.varyings.len() + entry.built_in_inputs.iter().filter(|&&it| it != "position").count();
        let end = end_of(entry.varyings.iter().map(|it| it.location));
        self.need("maxInterStageShaderVariables", 16, end.max(count as u64));
        self.need("maxColorAttachments", 8, end_of(entry.color_outputs.iter().map(|it| it.location)));
    }

    fn compute(&mut self, entry: &EntryPoint, room: &Room) {
        let [x, y, z] = entry.workgroup_size.unwrap_or([1; 3]).map(u64::from);
        self.need("maxComputeWorkgroupSizeX", 256, x);
        self.need("maxComputeWorkgroupSizeY", 256, y);
        self.need("maxComputeWorkgroupSizeZ", 64, z);
        self.need("maxComputeInvocationsPerWorkgroup", 256, (x * y).saturating_mul(z));
        self.need("maxComputeWorkgroupStorageSize", 16_384, room.workgroup_bytes);
    }
}

fn end_of(locations: impl Iterator<Item = u32>) -> u64 {
    locations.max().map_or(0, |last| u64::from(last) + 1)
}
