//! A job's buffer, textures and samplers, and their binding points and units.

use anyhow::{Context, Result};
use gl::types::GLenum;

use super::created;
use super::formats::GlFormat;
use super::reflection::{Reflection, Source, enumerant};
use crate::job::{AddressMode, Element, Job, Level, Role, Sampler, Texture};

/// Room for a last block that OpenGL rounds up.
const SLACK: usize = 256;

pub struct Resources<'a> {
    pub job: &'a Job,
    /// The job's whole block of memory. Each block binds a range of it.
    pub buffer: u32,
    pub textures: Vec<GlTexture>,
}

#[derive(Clone, Copy)]
pub struct GlTexture {
    pub name: u32,
    target: GLenum,
    format: GlFormat,
}

/// What the job has for `source`. It has nothing for what the entry point does not use.
fn element(job: &Job, source: Source) -> Option<&Element> {
    let Source::Descriptor { set, binding, element } = source else { return None };
    job.descriptors.iter().find(|it| (it.set, it.binding) == (set, binding))?.elements.get(element)
}

impl<'a> Resources<'a> {
    pub fn new(job: &'a Job, reflection: &Reflection) -> Result<Self> {
        let buffer = created(|count, name| unsafe { gl::CreateBuffers(count, name) });
        unsafe {
            gl::NamedBufferData(buffer, (job.memory_size + SLACK) as isize, std::ptr::null(), gl::DYNAMIC_COPY);
            gl::PixelStorei(gl::PACK_ALIGNMENT, 1);
            gl::PixelStorei(gl::UNPACK_ALIGNMENT, 1);
        }
        let samplers = reflection.samplers.iter().map(|it| (it.texture, &it.target));
        let uses = samplers.chain(reflection.images.iter().map(|it| (it.source, &it.target)));
        let texture = |(index, texture): (usize, &Texture)| {
            let usual = if texture.samples > 1 { "TEXTURE_2D_MULTISAMPLE" } else { "TEXTURE_2D" };
            let is_it = |it: &(Source, _)| element(job, it.0).is_some_and(|it| it.texture == Some(index));
            match uses.clone().find(is_it) {
                Some((_, target)) => GlTexture::new(texture, enumerant(target)?),
                None if texture.role == Role::Target => GlTexture::new(texture, enumerant(usual)?),
                None => Ok(GlTexture { name: 0, target: gl::NONE, format: GlFormat::of(texture.format)? }),
            }
        };
        Ok(Self { job, buffer, textures: job.textures.iter().enumerate().map(texture).collect::<Result<_>>()? })
    }

    pub fn bind(&self, reflection: &Reflection) -> Result<()> {
        let job = self.job;
        for block in reflection.uniform_blocks.iter().chain(&reflection.storage_blocks) {
            let span = match block.source {
                Source::PushConstants => job.push_constants,
                source => element(job, source).and_then(|it| it.buffer),
            };
            let Some(span) = span else { continue };
            let (target, size) = (enumerant(&block.target)?, span.size.max(block.size));
            unsafe { gl::BindBufferRange(target, block.binding, self.buffer, span.offset as isize, size as isize) };
        }
        for uniform in &reflection.samplers {
            let Some(texture) = self.texture(uniform.texture)? else { continue };
            let state = uniform.sampler.and_then(|source| element(job, source)?.sampler);
            unsafe {
                gl::BindTextureUnit(uniform.unit, texture.name);
                gl::BindSampler(uniform.unit, sampler(state, uniform.compares));
            }
        }
        for image in &reflection.images {
            let Some(GlTexture { name, format, .. }) = self.texture(image.source)? else { continue };
            unsafe {
                gl::BindImageTexture(image.unit, name, 0, gl::TRUE, 0, enumerant(&image.access)?, format.internal)
            };
        }
        Ok(())
    }

    fn texture(&self, source: Source) -> Result<Option<GlTexture>> {
        let Some(element) = element(self.job, source) else { return Ok(None) };
        let Some(span) = element.buffer else { return Ok(element.texture.map(|index| self.textures[index])) };
        let format = GlFormat::of(element.texel_format.context("a buffer is bound as a texture")?)?;
        let name = created(|count, name| unsafe { gl::CreateTextures(gl::TEXTURE_BUFFER, count, name) });
        unsafe { gl::TextureBufferRange(name, format.internal, self.buffer, span.offset as isize, span.size as isize) };
        Ok(Some(GlTexture { name, target: gl::TEXTURE_BUFFER, format }))
    }

    fn each_texture(&self) -> impl Iterator<Item = (&Texture, GlTexture)> {
        self.job.textures.iter().zip(self.textures.iter().copied()).filter(|it| it.1.name != 0 && it.0.samples == 1)
    }

    pub fn load(&self, block: &[u8]) {
        unsafe { gl::NamedBufferSubData(self.buffer, 0, block.len() as isize, block.as_ptr().cast()) };
        for (texture, own) in self.each_texture() {
            (0..).zip(&texture.levels).for_each(|(index, level)| own.write(texture, index, level, block));
        }
    }

    /// Puts back all that a shader may have written.
    pub fn store(&self, block: &mut [u8]) {
        unsafe {
            gl::MemoryBarrier(gl::ALL_BARRIER_BITS);
            gl::GetNamedBufferSubData(self.buffer, 0, block.len() as isize, block.as_mut_ptr().cast());
        }
        for (texture, GlTexture { name, format, .. }) in self.each_texture().filter(|it| it.0.role != Role::Sampled) {
            let texels = &mut block[texture.levels[0].texels.range()];
            let (size, start) = (texels.len() as i32, texels.as_mut_ptr().cast());
            unsafe { gl::GetTextureImage(name, 0, format.channels, format.number, size, start) };
        }
    }
}

impl GlTexture {
    fn new(texture: &Texture, target: GLenum) -> Result<Self> {
        let format = GlFormat::of(texture.format)?;
        let name = created(|count, name| unsafe { gl::CreateTextures(target, count, name) });
        let own = Self { name, target, format };
        let ([width, height, depth], levels) = (own.extent(texture, &texture.levels[0]), texture.levels.len() as i32);
        let (internal, samples) = (format.internal, texture.samples as i32);
        unsafe {
            match target {
                gl::TEXTURE_1D => gl::TextureStorage1D(name, levels, internal, width),
                gl::TEXTURE_2D_MULTISAMPLE => {
                    gl::TextureStorage2DMultisample(name, samples, internal, width, height, gl::TRUE);
                }
                gl::TEXTURE_1D_ARRAY | gl::TEXTURE_2D | gl::TEXTURE_CUBE_MAP => {
                    gl::TextureStorage2D(name, levels, internal, width, height);
                }
                _ => gl::TextureStorage3D(name, levels, internal, width, height, depth),
            }
        }
        Ok(own)
    }

    /// OpenGL counts layers as a dimension.
    fn extent(self, texture: &Texture, level: &Level) -> [i32; 3] {
        let [width, height, depth] = level.size;
        let is_row = self.target == gl::TEXTURE_1D_ARRAY;
        (if is_row { [width, texture.layers, 1] } else { [width, height, depth * texture.layers] }).map(|it| it as i32)
    }

    fn write(self, texture: &Texture, index: i32, level: &Level, block: &[u8]) {
        let ([width, height, depth], Self { name, format, .. }) = (self.extent(texture, level), self);
        let (channels, number, texels) = (format.channels, format.number, block[level.texels.range()].as_ptr().cast());
        unsafe {
            match self.target {
                gl::TEXTURE_1D => gl::TextureSubImage1D(name, index, 0, width, channels, number, texels),
                gl::TEXTURE_1D_ARRAY | gl::TEXTURE_2D => {
                    gl::TextureSubImage2D(name, index, 0, 0, width, height, channels, number, texels);
                }
                _ => gl::TextureSubImage3D(name, index, 0, 0, 0, width, height, depth, channels, number, texels),
            }
        }
    }
}

fn sampler(state: Option<Sampler>, compares: bool) -> u32 {
    let (near, far) = match state {
        Some(Sampler { is_linear: true, .. }) => (gl::LINEAR, gl::LINEAR_MIPMAP_LINEAR),
        _ => (gl::NEAREST, gl::NEAREST_MIPMAP_NEAREST),
    };
    let wrap = match state.map(|it| it.address_mode) {
        Some(AddressMode::MirrorRepeat) => gl::MIRRORED_REPEAT,
        Some(AddressMode::ClampToEdge) => gl::CLAMP_TO_EDGE,
        _ => gl::REPEAT,
    };
    let parameters = [
        (gl::TEXTURE_MAG_FILTER, near),
        (gl::TEXTURE_MIN_FILTER, far),
        (gl::TEXTURE_WRAP_S, wrap),
        (gl::TEXTURE_WRAP_T, wrap),
        (gl::TEXTURE_WRAP_R, wrap),
        (gl::TEXTURE_COMPARE_MODE, if compares { gl::COMPARE_REF_TO_TEXTURE } else { gl::NONE }),
        (gl::TEXTURE_COMPARE_FUNC, gl::LESS),
    ];
    let name = created(|count, name| unsafe { gl::CreateSamplers(count, name) });
    parameters.into_iter().for_each(|(which, value)| unsafe { gl::SamplerParameteri(name, which, value as i32) });
    name
}
