//! Makes a device, a pipeline and its bind groups from the reflection.

use std::error::Error;

use crate::reflection::{Reflection, Source};
use crate::scene::Vertex;

pub const COLOR_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;
pub const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

pub struct Shader {
    pub wgsl: &'static str,
    pub reflection: Reflection,
}

/// A device with the features and the limits that the shaders need.
pub fn device_for(shaders: &[&Shader]) -> Result<(wgpu::Device, wgpu::Queue), Box<dyn Error>> {
    let mut descriptor = wgpu::DeviceDescriptor::default();
    for Shader { reflection, .. } in shaders {
        descriptor.required_limits = descriptor.required_limits.or_better_values_from(&reflection.required_limits);
        for name in &reflection.required_features {
            descriptor.required_features |= name.parse().map_err(|()| format!("wgpu has no feature `{name}`"))?;
        }
    }
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let adapter = pollster::block_on(instance.request_adapter(&wgpu::RequestAdapterOptions::default()))?;
    Ok(pollster::block_on(adapter.request_device(&descriptor))?)
}

pub struct Pipeline<'a> {
    device: &'a wgpu::Device,
    reflection: &'a Reflection,
    pipeline: wgpu::RenderPipeline,
}

impl<'a> Pipeline<'a> {
    /// The two stages must have been linked, which gives both the same layout.
    pub fn new(device: &'a wgpu::Device, vertex: &'a Shader, fragment: Option<&Shader>, samples: u32) -> Self {
        let reflection = &vertex.reflection;
        let groups = reflection.bind_groups.iter().map(|group| {
            let entries: Vec<_> = group.entries.iter().map(|entry| entry.layout()).collect();
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
        });
        let groups: Vec<_> = groups.collect();
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: &groups.iter().map(Some).collect::<Vec<_>>(),
            immediate_size: reflection.immediate_size,
        });
        let attributes = reflection.entry_points[0].vertex_attributes.iter().map(|it| wgpu::VertexAttribute {
            format: it.format,
            offset: Vertex::OFFSETS[it.shader_location as usize],
            shader_location: it.shader_location,
        });
        let module = |shader: &Shader| {
            let source = wgpu::ShaderSource::Wgsl(shader.wgsl.into());
            device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
        };
        let fragment = fragment.map(|shader| (module(shader), &shader.reflection.entry_points[0].name));
        let targets = [Some(COLOR_FORMAT.into())];
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module: &module(vertex),
                entry_point: Some(&reflection.entry_points[0].name),
                compilation_options: Default::default(),
                buffers: &[Some(wgpu::VertexBufferLayout {
                    array_stride: size_of::<Vertex>() as u64,
                    step_mode: wgpu::VertexStepMode::Vertex,
                    attributes: &attributes.collect::<Vec<_>>(),
                })],
            },
            fragment: fragment.as_ref().map(|(module, name)| wgpu::FragmentState {
                module,
                entry_point: Some(name),
                compilation_options: Default::default(),
                targets: &targets,
            }),
            primitive: wgpu::PrimitiveState { cull_mode: Some(wgpu::Face::Back), ..Default::default() },
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH_FORMAT,
                depth_write_enabled: Some(true),
                depth_compare: Some(wgpu::CompareFunction::Less),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count: samples, ..Default::default() },
            multiview_mask: None,
            cache: None,
        });
        Self { device, reflection, pipeline }
    }

    /// Binds the pipeline, and asks for each resource by what it is in Vulkan. The caller never sees a WGSL slot.
    pub fn bind<'r>(&self, pass: &mut wgpu::RenderPass, resource: impl Fn(Source) -> wgpu::BindingResource<'r>) {
        pass.set_pipeline(&self.pipeline);
        for (index, group) in (0..).zip(&self.reflection.bind_groups) {
            let entries = group.entries.iter();
            let entries = entries.map(|it| wgpu::BindGroupEntry { binding: it.binding, resource: resource(it.source) });
            let group = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout: &self.pipeline.get_bind_group_layout(index),
                entries: &entries.collect::<Vec<_>>(),
            });
            pass.set_bind_group(index, &group, &[]);
        }
    }
}
