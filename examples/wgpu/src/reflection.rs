//! Reads the reflection that `build.rs` wrote, as wgpu's types. Nothing here depends on this scene.

use std::num::NonZeroU64;

use serde::Deserialize;
use wgpu::{BindingType, BufferBindingType, ShaderStages, TextureSampleType};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Reflection {
    pub entry_points: Vec<EntryPoint>,
    pub bind_groups: Vec<BindGroup>,
    pub immediate_size: u32,
    pub required_features: Vec<String>,
    pub required_limits: wgpu::Limits,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct EntryPoint {
    pub name: String,
    pub vertex_attributes: Vec<VertexAttribute>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct VertexAttribute {
    pub shader_location: u32,
    pub format: wgpu::VertexFormat,
}

#[derive(Deserialize)]
pub struct BindGroup {
    pub entries: Vec<Entry>,
}

#[derive(Deserialize)]
pub struct Entry {
    pub binding: u32,
    pub source: Source,
    visibility: u32,
    #[serde(flatten)]
    layout: Layout,
}

/// What Vulkan would have bound.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Source {
    Descriptor { set: u32, binding: u32, part: Part },
    PushConstants,
    DrawParameters,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Part {
    Main,
    Sampler,
    ComparisonSampler,
    NonFilteringSampler,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Layout {
    Buffer {
        r#type: BufferType,
        has_dynamic_offset: bool,
        min_binding_size: u64,
    },
    Sampler {
        r#type: wgpu::SamplerBindingType,
    },
    Texture {
        sample_type: SampleType,
        view_dimension: wgpu::TextureViewDimension,
        multisampled: bool,
    },
    StorageTexture {
        access: wgpu::StorageTextureAccess,
        format: wgpu::TextureFormat,
        view_dimension: wgpu::TextureViewDimension,
    },
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum BufferType {
    Uniform,
    Storage,
    ReadOnlyStorage,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum SampleType {
    Float,
    UnfilterableFloat,
    Depth,
    Sint,
    Uint,
}

impl Entry {
    pub fn layout(&self) -> wgpu::BindGroupLayoutEntry {
        let ty = match self.layout {
            Layout::Buffer { r#type, has_dynamic_offset, min_binding_size } => {
                let ty = match r#type {
                    BufferType::Uniform => BufferBindingType::Uniform,
                    BufferType::Storage => BufferBindingType::Storage { read_only: false },
                    BufferType::ReadOnlyStorage => BufferBindingType::Storage { read_only: true },
                };
                BindingType::Buffer { ty, has_dynamic_offset, min_binding_size: NonZeroU64::new(min_binding_size) }
            }
            Layout::Sampler { r#type } => BindingType::Sampler(r#type),
            Layout::Texture { sample_type, view_dimension, multisampled } => {
                let sample_type = match sample_type {
                    SampleType::Float => TextureSampleType::Float { filterable: true },
                    SampleType::UnfilterableFloat => TextureSampleType::Float { filterable: false },
                    SampleType::Depth => TextureSampleType::Depth,
                    SampleType::Sint => TextureSampleType::Sint,
                    SampleType::Uint => TextureSampleType::Uint,
                };
                BindingType::Texture { sample_type, view_dimension, multisampled }
            }
            Layout::StorageTexture { access, format, view_dimension } => {
                BindingType::StorageTexture { access, format, view_dimension }
            }
        };
        let stages = [(1, ShaderStages::VERTEX), (2, ShaderStages::FRAGMENT), (4, ShaderStages::COMPUTE)];
        let used = stages.into_iter().filter(|(flag, _)| self.visibility & flag != 0);
        let visibility = used.fold(ShaderStages::empty(), |all, (_, stage)| all | stage);
        wgpu::BindGroupLayoutEntry { binding: self.binding, visibility, ty, count: None }
    }
}
