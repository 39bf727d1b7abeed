//! Draws a scene with wgpu from the Vulkan GLSL in `shaders/`, and writes it as a PNG.

mod pipeline;
mod reflection;
mod scene;

use std::error::Error;
use std::fs::File;

use pipeline::{COLOR_FORMAT, DEPTH_FORMAT, Pipeline, Shader};
use reflection::{Part, Source};
use wgpu::util::{BufferInitDescriptor, DeviceExt, TextureDataOrder};
use wgpu::{BindingResource, BufferUsages, TextureUsages};

/// A row must be a multiple of 256 bytes to be copied.
const WIDTH: u32 = 832;
const HEIGHT: u32 = 416;
const SAMPLES: u32 = 4;
const SHADOW_SIZE: u32 = 2048;

/// What `build.rs` made of a shader.
macro_rules! shader {
    ($name:literal) => {
        Shader {
            wgsl: include_str!(concat!(env!("OUT_DIR"), "/shaders/", $name, ".wgsl")),
            reflection: serde_json::from_str(include_str!(concat!(env!("OUT_DIR"), "/shaders/", $name, ".wgsl.json")))?,
        }
    };
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).unwrap_or_else(|| "scene.png".to_owned());
    let (shadow, vertex, fragment) = (shader!("shadow.vert"), shader!("scene.vert"), shader!("scene.frag"));
    let (device, queue) = pipeline::device_for(&[&shadow, &vertex, &fragment])?;
    let resources = Resources::new(&device, &queue);

    let attachment = |format, samples, usage| {
        let descriptor = texture(WIDTH, HEIGHT, format, TextureUsages::RENDER_ATTACHMENT | usage);
        let texture = device.create_texture(&wgpu::TextureDescriptor { sample_count: samples, ..descriptor });
        texture.create_view(&Default::default())
    };
    let picture = attachment(COLOR_FORMAT, 1, TextureUsages::COPY_SRC);
    let [r, g, b] = scene::HAZE.to_array().map(f64::from);
    let color = wgpu::RenderPassColorAttachment {
        view: &attachment(COLOR_FORMAT, SAMPLES, TextureUsages::empty()),
        depth_slice: None,
        resolve_target: Some(&picture),
        ops: wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a: 1.0 }), ..Default::default() },
    };
    let depth = attachment(DEPTH_FORMAT, SAMPLES, TextureUsages::empty());

    let mut encoder = device.create_command_encoder(&Default::default());
    resources.draw(&mut encoder, &Pipeline::new(&device, &shadow, None, 1), &[], &resources.shadow_map);
    resources.draw(&mut encoder, &Pipeline::new(&device, &vertex, Some(&fragment), SAMPLES), &[Some(color)], &depth);
    queue.submit([encoder.finish()]);

    save(&device, &queue, picture.texture(), &path)?;
    println!("Wrote {path}");
    Ok(())
}

struct Resources {
    frame: wgpu::Buffer,
    shadow_map: wgpu::TextureView,
    shadow_sampler: wgpu::Sampler,
    albedo_sampler: wgpu::Sampler,
    objects: Vec<Object>,
}

struct Object {
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    albedo_map: wgpu::TextureView,
    push_constants: wgpu::Buffer,
}

impl Resources {
    fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let buffer =
            |contents: &[u8], usage| device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage });
        let albedo = wgpu::TextureDescriptor {
            mip_level_count: scene::TEXTURE_SIZE.ilog2() + 1,
            ..texture(scene::TEXTURE_SIZE, scene::TEXTURE_SIZE, COLOR_FORMAT, TextureUsages::TEXTURE_BINDING)
        };
        let object = |object: scene::Object| Object {
            vertices: buffer(bytemuck::cast_slice(&object.mesh.vertices), BufferUsages::VERTEX),
            indices: buffer(bytemuck::cast_slice(&object.mesh.indices), BufferUsages::INDEX),
            albedo_map: device
                .create_texture_with_data(queue, &albedo, TextureDataOrder::LayerMajor, &scene::texels(object.pattern))
                .create_view(&Default::default()),
            push_constants: buffer(bytemuck::cast_slice(&object.push_constants), BufferUsages::UNIFORM),
        };
        let linear = wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            ..Default::default()
        };
        let shadow_usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
        Self {
            frame: buffer(bytemuck::cast_slice(&scene::frame(WIDTH as f32 / HEIGHT as f32)), BufferUsages::UNIFORM),
            shadow_map: device
                .create_texture(&texture(SHADOW_SIZE, SHADOW_SIZE, DEPTH_FORMAT, shadow_usage))
                .create_view(&Default::default()),
            shadow_sampler: device
                .create_sampler(&wgpu::SamplerDescriptor { compare: Some(wgpu::CompareFunction::Less), ..linear }),
            albedo_sampler: device.create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u: wgpu::AddressMode::Repeat,
                address_mode_v: wgpu::AddressMode::Repeat,
                anisotropy_clamp: 8,
                ..linear
            }),
            objects: scene::objects().into_iter().map(object).collect(),
        }
    }

    /// What the Vulkan renderer would have bound. A combined image sampler comes in two parts.
    fn find<'a>(&'a self, object: &'a Object, source: Source) -> BindingResource<'a> {
        match source {
            Source::Descriptor { set: 0, binding: 0, .. } => self.frame.as_entire_binding(),
            Source::Descriptor { set: 0, binding: 1, part: Part::Main } => {
                BindingResource::TextureView(&self.shadow_map)
            }
            Source::Descriptor { set: 0, binding: 1, .. } => BindingResource::Sampler(&self.shadow_sampler),
            Source::Descriptor { set: 1, binding: 0, part: Part::Main } => {
                BindingResource::TextureView(&object.albedo_map)
            }
            Source::Descriptor { set: 1, binding: 0, .. } => BindingResource::Sampler(&self.albedo_sampler),
            Source::PushConstants => object.push_constants.as_entire_binding(),
            _ => panic!("the scene has nothing for {source:?}"),
        }
    }

    fn draw(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        pipeline: &Pipeline,
        color_attachments: &[Option<wgpu::RenderPassColorAttachment>],
        depth: &wgpu::TextureView,
    ) {
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments,
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: depth,
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Store }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        for object in &self.objects {
            pipeline.bind(&mut pass, |source| self.find(object, source));
            pass.set_vertex_buffer(0, object.vertices.slice(..));
            pass.set_index_buffer(object.indices.slice(..), wgpu::IndexFormat::Uint32);
            pass.draw_indexed(0..object.indices.size() as u32 / 4, 0, 0..1);
        }
    }
}

fn texture(
    width: u32,
    height: u32,
    format: wgpu::TextureFormat,
    usage: TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}

fn save(device: &wgpu::Device, queue: &wgpu::Queue, picture: &wgpu::Texture, path: &str) -> Result<(), Box<dyn Error>> {
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: u64::from(4 * WIDTH * HEIGHT),
        usage: BufferUsages::COPY_DST | BufferUsages::MAP_READ,
        mapped_at_creation: false,
    });
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * WIDTH), ..Default::default() };
    let mut encoder = device.create_command_encoder(&Default::default());
    let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
    encoder.copy_texture_to_buffer(picture.as_image_copy(), destination, picture.size());
    queue.submit([encoder.finish()]);
    // If this fails, so does `get_mapped_range`.
    buffer.map_async(wgpu::MapMode::Read, .., drop);
    device.poll(wgpu::PollType::wait_indefinitely())?;
    let rgb: Vec<u8> = buffer.get_mapped_range(..)?.chunks(4).flat_map(|rgba| &rgba[..3]).copied().collect();

    let mut png = png::Encoder::new(File::create(path)?, WIDTH, HEIGHT);
    png.set_color(png::ColorType::Rgb);
    let mut writer = png.write_header()?;
    writer.write_image_data(&rgb)?;
    Ok(writer.finish()?)
}
