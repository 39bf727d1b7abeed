//! A job's buffer, images and descriptor sets.

use anyhow::Result;
use ash::{Device, vk};

use super::device::Scope;
use crate::job::{AddressMode, DescriptorKind, Dimension, Element, Job, Role, Sampler, Texture};

/// Every image stays in this layout.
pub const LAYOUT: vk::ImageLayout = vk::ImageLayout::GENERAL;

pub struct Resources {
    /// The job's whole block of memory. Each descriptor binds a range of it.
    pub buffer: vk::Buffer,
    pub mapped: *mut u8,
    images: Vec<vk::Image>,
    pub views: Vec<vk::ImageView>,
    pub sets: Vec<vk::DescriptorSet>,
    pub layout: vk::PipelineLayout,
}

impl Resources {
    pub fn new(scope: &mut Scope, job: &Job) -> Result<Self> {
        use vk::BufferUsageFlags as Usage;
        let usage = Usage::UNIFORM_BUFFER
            | Usage::STORAGE_BUFFER
            | Usage::UNIFORM_TEXEL_BUFFER
            | Usage::STORAGE_TEXEL_BUFFER
            | Usage::VERTEX_BUFFER
            | Usage::TRANSFER_SRC
            | Usage::TRANSFER_DST;
        let (buffer, mapped) = unsafe {
            let info = vk::BufferCreateInfo::default().size(job.memory_size as u64).usage(usage);
            let buffer = scope.own(scope.create_buffer(&info, None)?, Device::destroy_buffer);
            let flags = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
            let memory = scope.allocate(scope.get_buffer_memory_requirements(buffer), flags)?;
            scope.bind_buffer_memory(buffer, memory, 0)?;
            (buffer, scope.map_memory(memory, 0, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty())?.cast())
        };
        let (images, views) = job.textures.iter().map(|texture| image(scope, texture)).collect::<Result<_>>()?;
        let (layout, sets) = layout_and_sets(scope, job)?;
        let resources = Self { buffer, mapped, images, views, sets, layout };
        resources.write_descriptors(scope, job)?;
        Ok(resources)
    }

    fn write_descriptors(&self, scope: &mut Scope, job: &Job) -> Result<()> {
        for descriptor in &job.descriptors {
            for (index, element) in (0..).zip(&descriptor.elements) {
                let range = element.buffer.map_or((0, 0), |span| (span.offset as u64, span.size as u64));
                let buffers = [vk::DescriptorBufferInfo { buffer: self.buffer, offset: range.0, range: range.1 }];
                let images = [vk::DescriptorImageInfo {
                    sampler: element.sampler.map(|it| sampler(scope, it)).transpose()?.unwrap_or_default(),
                    image_view: element.texture.map(|index| self.views[index]).unwrap_or_default(),
                    image_layout: LAYOUT,
                }];
                let views = [self.texel_view(scope, element)?];
                let write = vk::WriteDescriptorSet::default()
                    .dst_set(self.sets[descriptor.set as usize])
                    .dst_binding(descriptor.binding)
                    .dst_array_element(index)
                    .descriptor_type(descriptor_type(descriptor.kind))
                    .buffer_info(&buffers)
                    .texel_buffer_view(&views)
                    .image_info(&images);
                unsafe { scope.update_descriptor_sets(&[write], &[]) };
            }
        }
        Ok(())
    }

    fn texel_view(&self, scope: &mut Scope, element: &Element) -> Result<vk::BufferView> {
        let Some((span, format)) = element.buffer.zip(element.texel_format) else { return Ok(vk::BufferView::null()) };
        let info = vk::BufferViewCreateInfo::default()
            .buffer(self.buffer)
            .format(format.vulkan)
            .offset(span.offset as u64)
            .range(span.size as u64);
        Ok(scope.own(unsafe { scope.create_buffer_view(&info, None)? }, Device::destroy_buffer_view))
    }

    /// Copies texels from the buffer to the images.
    pub fn load(&self, scope: &Scope, commands: vk::CommandBuffer, job: &Job) {
        for (texture, &image) in job.textures.iter().zip(&self.images) {
            let transition = vk::ImageMemoryBarrier2::default()
                .dst_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
                .dst_access_mask(vk::AccessFlags2::MEMORY_WRITE)
                .new_layout(LAYOUT)
                .image(image)
                .subresource_range(whole(texture));
            scope.barrier(commands, &[transition]);
            if texture.role != Role::Target {
                unsafe { scope.cmd_copy_buffer_to_image(commands, self.buffer, image, LAYOUT, &copies(texture)) };
            }
        }
        scope.barrier(commands, &[]);
    }

    /// Copies back the texels that a shader may have written.
    pub fn store(&self, scope: &Scope, commands: vk::CommandBuffer, job: &Job) {
        scope.barrier(commands, &[]);
        for (texture, &image) in job.textures.iter().zip(&self.images) {
            if texture.role != Role::Sampled && texture.samples == 1 {
                unsafe { scope.cmd_copy_image_to_buffer(commands, image, LAYOUT, self.buffer, &copies(texture)) };
            }
        }
        scope.barrier(commands, &[]);
    }
}

fn descriptor_type(kind: DescriptorKind) -> vk::DescriptorType {
    match kind {
        DescriptorKind::Sampler => vk::DescriptorType::SAMPLER,
        DescriptorKind::CombinedImageSampler => vk::DescriptorType::COMBINED_IMAGE_SAMPLER,
        DescriptorKind::SampledImage => vk::DescriptorType::SAMPLED_IMAGE,
        DescriptorKind::StorageImage => vk::DescriptorType::STORAGE_IMAGE,
        DescriptorKind::UniformBuffer => vk::DescriptorType::UNIFORM_BUFFER,
        DescriptorKind::StorageBuffer => vk::DescriptorType::STORAGE_BUFFER,
        DescriptorKind::InputAttachment => vk::DescriptorType::INPUT_ATTACHMENT,
        DescriptorKind::UniformTexelBuffer => vk::DescriptorType::UNIFORM_TEXEL_BUFFER,
        DescriptorKind::StorageTexelBuffer => vk::DescriptorType::STORAGE_TEXEL_BUFFER,
        DescriptorKind::Other => unreachable!("no job is planned with one"),
    }
}

fn layout_and_sets(scope: &mut Scope, job: &Job) -> Result<(vk::PipelineLayout, Vec<vk::DescriptorSet>)> {
    let set_count = job.descriptors.iter().map(|it| it.set + 1).max().unwrap_or(1);
    let mut bindings = vec![Vec::new(); set_count as usize];
    let mut pool_sizes = Vec::new();
    for descriptor in &job.descriptors {
        let (ty, descriptor_count) = (descriptor_type(descriptor.kind), descriptor.elements.len() as u32);
        let is_attachment = descriptor.kind == DescriptorKind::InputAttachment;
        let binding = vk::DescriptorSetLayoutBinding::default()
            .binding(descriptor.binding)
            .descriptor_type(ty)
            .descriptor_count(descriptor_count)
            .stage_flags(if is_attachment { vk::ShaderStageFlags::FRAGMENT } else { vk::ShaderStageFlags::ALL });
        bindings[descriptor.set as usize].push(binding);
        pool_sizes.push(vk::DescriptorPoolSize { ty, descriptor_count });
    }
    let push_range = job.push_constants.map(|span| vk::PushConstantRange {
        stage_flags: vk::ShaderStageFlags::ALL,
        offset: 0,
        size: span.size as u32,
    });
    unsafe {
        let mut set_layouts = Vec::new();
        for bindings in &bindings {
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(bindings);
            let layout = scope.create_descriptor_set_layout(&info, None)?;
            set_layouts.push(scope.own(layout, Device::destroy_descriptor_set_layout));
        }
        let info = vk::PipelineLayoutCreateInfo::default()
            .set_layouts(&set_layouts)
            .push_constant_ranges(push_range.as_slice());
        let layout = scope.own(scope.create_pipeline_layout(&info, None)?, Device::destroy_pipeline_layout);
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(set_count).pool_sizes(&pool_sizes);
        let pool = scope.own(scope.create_descriptor_pool(&info, None)?, Device::destroy_descriptor_pool);
        let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&set_layouts);
        Ok((layout, scope.allocate_descriptor_sets(&info)?))
    }
}

fn image(scope: &mut Scope, texture: &Texture) -> Result<(vk::Image, vk::ImageView)> {
    use vk::{ImageType, ImageUsageFlags as Usage, ImageViewType as View};
    let (image_type, view_types) = match texture.dimension {
        Dimension::D1 => (ImageType::TYPE_1D, [View::TYPE_1D, View::TYPE_1D_ARRAY]),
        Dimension::D3 => (ImageType::TYPE_3D, [View::TYPE_3D; 2]),
        Dimension::Cube => (ImageType::TYPE_2D, [View::CUBE, View::CUBE_ARRAY]),
        Dimension::D2 | Dimension::Other => (ImageType::TYPE_2D, [View::TYPE_2D, View::TYPE_2D_ARRAY]),
    };
    let usage = match texture.role {
        Role::Storage => Usage::STORAGE,
        Role::Sampled => Usage::INPUT_ATTACHMENT,
        Role::Target if texture.format.is_depth() => Usage::INPUT_ATTACHMENT | Usage::DEPTH_STENCIL_ATTACHMENT,
        Role::Target => Usage::INPUT_ATTACHMENT | Usage::COLOR_ATTACHMENT,
    };
    let is_cube = texture.dimension == Dimension::Cube;
    let info = vk::ImageCreateInfo::default()
        .flags(if is_cube { vk::ImageCreateFlags::CUBE_COMPATIBLE } else { vk::ImageCreateFlags::empty() })
        .image_type(image_type)
        .format(texture.format.vulkan)
        .extent(extent(texture.levels[0].size))
        .mip_levels(texture.levels.len() as u32)
        .array_layers(texture.layers)
        .samples(vk::SampleCountFlags::from_raw(texture.samples))
        .usage(usage | Usage::SAMPLED | Usage::TRANSFER_SRC | Usage::TRANSFER_DST);
    unsafe {
        let image = scope.own(scope.create_image(&info, None)?, Device::destroy_image);
        let memory = scope.allocate(scope.get_image_memory_requirements(image), vk::MemoryPropertyFlags::empty())?;
        scope.bind_image_memory(image, memory, 0)?;
        let info = vk::ImageViewCreateInfo::default()
            .image(image)
            .view_type(view_types[usize::from(texture.is_arrayed)])
            .format(texture.format.vulkan)
            .subresource_range(whole(texture));
        Ok((image, scope.own(scope.create_image_view(&info, None)?, Device::destroy_image_view)))
    }
}

fn extent([width, height, depth]: [u32; 3]) -> vk::Extent3D {
    vk::Extent3D { width, height, depth }
}

fn whole(texture: &Texture) -> vk::ImageSubresourceRange {
    vk::ImageSubresourceRange::default()
        .aspect_mask(if texture.format.is_depth() { vk::ImageAspectFlags::DEPTH } else { vk::ImageAspectFlags::COLOR })
        .level_count(texture.levels.len() as u32)
        .layer_count(texture.layers)
}

fn copies(texture: &Texture) -> Vec<vk::BufferImageCopy> {
    let layers =
        vk::ImageSubresourceLayers::default().aspect_mask(whole(texture).aspect_mask).layer_count(texture.layers);
    let copies = (0..).zip(&texture.levels).map(|(index, level)| {
        vk::BufferImageCopy::default()
            .buffer_offset(level.texels.offset as u64)
            .image_subresource(layers.mip_level(index))
            .image_extent(extent(level.size))
    });
    copies.collect()
}

fn sampler(scope: &mut Scope, sampler: Sampler) -> Result<vk::Sampler> {
    let (filter, mipmap_mode) = match sampler.is_linear {
        true => (vk::Filter::LINEAR, vk::SamplerMipmapMode::LINEAR),
        false => (vk::Filter::NEAREST, vk::SamplerMipmapMode::NEAREST),
    };
    let address_mode = match sampler.address_mode {
        AddressMode::Repeat => vk::SamplerAddressMode::REPEAT,
        AddressMode::MirrorRepeat => vk::SamplerAddressMode::MIRRORED_REPEAT,
        AddressMode::ClampToEdge => vk::SamplerAddressMode::CLAMP_TO_EDGE,
    };
    let info = vk::SamplerCreateInfo::default()
        .mag_filter(filter)
        .min_filter(filter)
        .mipmap_mode(mipmap_mode)
        .address_mode_u(address_mode)
        .address_mode_v(address_mode)
        .address_mode_w(address_mode)
        .compare_enable(sampler.compares)
        .compare_op(vk::CompareOp::LESS)
        // WebGPU's default.
        .max_lod(32.0);
    Ok(scope.own(unsafe { scope.create_sampler(&info, None)? }, Device::destroy_sampler))
}
