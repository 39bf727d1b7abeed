//! The render pass, the pipeline and the commands of one draw.

use anyhow::Result;
use ash::{Device, vk};

use super::device::Scope;
use super::resources::{LAYOUT, Resources};
use super::shader::Shader;
use crate::format::Number;
use crate::job::{CLEAR_COLOR, CLEAR_DEPTH, Draw, Job, Role, Texture};

pub struct PreparedDraw<'j> {
    draw: &'j Draw,
    pass: vk::RenderPass,
    framebuffer: vk::Framebuffer,
    pipeline: vk::Pipeline,
    area: vk::Rect2D,
    clear_values: Vec<vk::ClearValue>,
}

impl<'j> PreparedDraw<'j> {
    pub fn new(scope: &mut Scope, resources: &Resources, job: &Job, draw: &'j Draw, subject: &Shader) -> Result<Self> {
        let (pass, attachments) = render_pass(scope, job, draw)?;
        let first = &job.textures[attachments[0]];
        let [width, height, _] = first.levels[0].size;
        let views: Vec<_> = attachments.iter().map(|&index| resources.views[index]).collect();
        let info = vk::FramebufferCreateInfo::default()
            .render_pass(pass)
            .attachments(&views)
            .width(width)
            .height(height)
            .layers(1);
        Ok(Self {
            draw,
            pass,
            framebuffer: scope.own(unsafe { scope.create_framebuffer(&info, None)? }, Device::destroy_framebuffer),
            pipeline: pipeline(scope, resources.layout, pass, first.samples, draw, subject)?,
            area: vk::Extent2D { width, height }.into(),
            clear_values: attachments.iter().map(|&index| clear_value(&job.textures[index])).collect(),
        })
    }

    pub fn record(&self, scope: &Scope, commands: vk::CommandBuffer, resources: &Resources) {
        let draw = self.draw;
        let begin = vk::RenderPassBeginInfo::default()
            .render_pass(self.pass)
            .framebuffer(self.framebuffer)
            .render_area(self.area)
            .clear_values(&self.clear_values);
        let (width, band_height) = (self.area.extent.width as f32, (self.area.extent.height / draw.bands) as f32);
        unsafe {
            scope.cmd_begin_render_pass(commands, &begin, vk::SubpassContents::INLINE);
            scope.cmd_bind_pipeline(commands, vk::PipelineBindPoint::GRAPHICS, self.pipeline);
            scope.cmd_set_scissor(commands, 0, &[self.area]);
            if let Some(vertices) = draw.vertices {
                scope.cmd_bind_vertex_buffers(commands, 0, &[resources.buffer], &[vertices.offset as u64]);
            }
            for band in 0..draw.bands {
                let top = band as f32 * band_height;
                let (y, height) = if draw.is_y_up { (top + band_height, -band_height) } else { (top, band_height) };
                scope.cmd_set_viewport(
                    commands,
                    0,
                    &[vk::Viewport { y, width, height, max_depth: 1.0, ..Default::default() }],
                );
                scope.cmd_draw(commands, draw.vertex_count, 1, draw.first_vertex, draw.first_instance);
            }
            scope.cmd_end_render_pass(commands);
        }
        scope.barrier(commands, &[]);
    }
}

fn clear_value(texture: &Texture) -> vk::ClearValue {
    match texture.format.number.is_integer() {
        _ if texture.format.is_depth() => {
            vk::ClearValue { depth_stencil: vk::ClearDepthStencilValue { depth: CLEAR_DEPTH, stencil: 0 } }
        }
        true => vk::ClearValue { color: vk::ClearColorValue { uint32: [CLEAR_COLOR; 4] } },
        false => vk::ClearValue { color: vk::ClearColorValue { float32: [CLEAR_COLOR as f32; 4] } },
    }
}

/// Gives the pass, and the texture of each of its attachments. The first is a target.
fn render_pass(scope: &mut Scope, job: &Job, draw: &Draw) -> Result<(vk::RenderPass, Vec<usize>)> {
    let mut attachments = Vec::new();
    let unused = vk::AttachmentReference { attachment: vk::ATTACHMENT_UNUSED, layout: LAYOUT };
    let mut attach = |references: &mut Vec<_>, index: u32, texture: Option<usize>| {
        references.resize(references.len().max(index as usize + 1), unused);
        if let Some(texture) = texture {
            references[index as usize].attachment = attachments.len() as u32;
            attachments.push(texture);
        }
    };
    let [mut colors, mut resolves, mut depth, mut inputs] = <[Vec<_>; 4]>::default();
    for color in &draw.colors {
        attach(&mut colors, color.location, Some(color.texture));
        attach(&mut resolves, color.location, color.resolve);
    }
    attach(&mut depth, 0, draw.depth);
    let mut read = Vec::new();
    for descriptor in job.descriptors.iter().filter(|_| draw.fragment_helper.is_none()) {
        let indices = descriptor.input_attachment_index.into_iter().flat_map(|first| first..);
        for (index, element) in indices.zip(&descriptor.elements) {
            attach(&mut inputs, index, element.texture);
            read.extend(element.texture);
        }
    }
    let describe = |index: &usize| {
        let texture = &job.textures[*index];
        let is_cleared = texture.role == Role::Target && !read.contains(index);
        vk::AttachmentDescription::default()
            .format(texture.format.vulkan)
            .samples(vk::SampleCountFlags::from_raw(texture.samples))
            .load_op(if is_cleared { vk::AttachmentLoadOp::CLEAR } else { vk::AttachmentLoadOp::LOAD })
            .initial_layout(LAYOUT)
            .final_layout(LAYOUT)
    };
    let descriptions: Vec<_> = attachments.iter().map(describe).collect();
    let subpasses = [vk::SubpassDescription::default()
        .color_attachments(&colors)
        .resolve_attachments(&resolves)
        .depth_stencil_attachment(&depth[0])
        .input_attachments(&inputs)];
    let info = vk::RenderPassCreateInfo::default().attachments(&descriptions).subpasses(&subpasses);
    Ok((scope.own(unsafe { scope.create_render_pass(&info, None)? }, Device::destroy_render_pass), attachments))
}

fn pipeline(
    scope: &mut Scope,
    layout: vk::PipelineLayout,
    pass: vk::RenderPass,
    samples: u32,
    draw: &Draw,
    subject: &Shader,
) -> Result<vk::Pipeline> {
    let [vertex, fragment] = [&draw.vertex_helper, &draw.fragment_helper]
        .map(|helper| helper.as_ref().map(|it| Shader::new(scope, &it.spirv, "main", &[])).transpose());
    let (vertex, fragment) = (vertex?, fragment?);
    let [vertex, fragment] = [&vertex, &fragment].map(|helper| helper.as_ref().unwrap_or(subject));
    let specializations = [vertex, fragment].map(Shader::specialization);
    let stages = [
        vertex.stage(vk::ShaderStageFlags::VERTEX, &specializations[0]),
        fragment.stage(vk::ShaderStageFlags::FRAGMENT, &specializations[1]),
    ];

    let attributes = (0..).zip(&draw.attributes).map(|(index, attribute)| {
        let format = match attribute.number {
            Number::U32 => vk::Format::R32G32B32A32_UINT,
            Number::I32 => vk::Format::R32G32B32A32_SINT,
            _ => vk::Format::R32G32B32A32_SFLOAT,
        };
        vk::VertexInputAttributeDescription { location: attribute.location, binding: 0, format, offset: 16 * index }
    });
    let attributes: Vec<_> = attributes.collect();
    let binding =
        draw.vertices.map(|_| vk::VertexInputBindingDescription::default().stride(16 * attributes.len() as u32));
    let vertex_input = vk::PipelineVertexInputStateCreateInfo::default()
        .vertex_binding_descriptions(binding.as_slice())
        .vertex_attribute_descriptions(&attributes);
    let topology =
        if draw.is_points { vk::PrimitiveTopology::POINT_LIST } else { vk::PrimitiveTopology::TRIANGLE_LIST };
    let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(topology);
    let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
    let dynamic = vk::PipelineDynamicStateCreateInfo::default()
        .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]);
    let rasterization = vk::PipelineRasterizationStateCreateInfo::default().depth_clamp_enable(true).line_width(1.0);
    let multisample = vk::PipelineMultisampleStateCreateInfo::default()
        .rasterization_samples(vk::SampleCountFlags::from_raw(samples));
    let depth = vk::PipelineDepthStencilStateCreateInfo::default()
        .depth_test_enable(true)
        .depth_write_enable(true)
        .depth_compare_op(vk::CompareOp::ALWAYS);
    let blends = blend_states(draw);
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends);
    let info = vk::GraphicsPipelineCreateInfo::default()
        .stages(&stages)
        .vertex_input_state(&vertex_input)
        .input_assembly_state(&assembly)
        .viewport_state(&viewport)
        .dynamic_state(&dynamic)
        .rasterization_state(&rasterization)
        .multisample_state(&multisample)
        .depth_stencil_state(&depth)
        .color_blend_state(&blend)
        .layout(layout)
        .render_pass(pass);
    let created = unsafe { scope.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None) };
    Ok(scope.own(created.map_err(|(_, error)| error)?[0], Device::destroy_pipeline))
}

/// With two sources, a channel becomes the first plus the second times the clear colour.
fn blend_states(draw: &Draw) -> Vec<vk::PipelineColorBlendAttachmentState> {
    let mut states = Vec::new();
    for color in &draw.colors {
        states.resize_with(color.location as usize, Default::default);
        let state = vk::PipelineColorBlendAttachmentState::default()
            .color_write_mask(vk::ColorComponentFlags::from_raw(color.mask))
            .blend_enable(draw.blends_two_sources)
            .src_color_blend_factor(vk::BlendFactor::ONE)
            .src_alpha_blend_factor(vk::BlendFactor::ONE)
            .dst_color_blend_factor(vk::BlendFactor::SRC1_COLOR)
            .dst_alpha_blend_factor(vk::BlendFactor::SRC1_ALPHA);
        states.push(state);
    }
    states
}
