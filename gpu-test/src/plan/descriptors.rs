//! Gives each descriptor its buffers, textures and samplers.

use anyhow::{Context, Error, Result, bail, ensure};

use super::buffers::Integers;
use super::draws::SIDE;
use super::{Planner, UNSIZED_ARRAY_LENGTH, buffers};
use crate::format::{DEPTH16, Format, Number};
use crate::host::Needs;
use crate::job::DescriptorKind::{self, *};
use crate::job::{self, AddressMode, Dimension, Element, Level, Role, Texture};
use crate::memory::{Fill, Output, Run};
use crate::reflection::{Descriptor, Image};

const MAX_ELEMENTS: usize = 64;
const BUFFER_TEXELS: usize = 64;
const MAX_SETS: u32 = 8;
const ADDRESS_MODES: [AddressMode; 3] = [AddressMode::Repeat, AddressMode::MirrorRepeat, AddressMode::ClampToEdge];

impl Planner<'_> {
    /// `aliases` are the variables at one set and binding.
    pub(super) fn add_descriptor(&mut self, aliases: &[&Descriptor]) -> Result<()> {
        let has = |kind| aliases.iter().any(|it| it.descriptor_type == kind);
        let descriptor =
            aliases.iter().max_by_key(|it| (it.image.is_some(), it.size)).context("there is no descriptor")?;
        let &&Descriptor { set, binding, input_attachment_index, .. } = descriptor;
        // HLSL spells a combined image sampler as two variables.
        let is_split = has(Sampler) && has(SampledImage);
        let kind = if is_split { CombinedImageSampler } else { descriptor.descriptor_type };
        let shape = |it: &Descriptor| {
            let image = it.image.as_ref().map(|it| (it.dimension, it.arrayed, it.multisampled, it.number()));
            (it.descriptor_type, image)
        };
        let fits = |it: &&Descriptor| shape(it) == shape(descriptor) || is_split && it.descriptor_type == Sampler;
        ensure!(aliases.iter().all(fits), "one binding is used as two kinds of resource");
        let count = descriptor.count.map_or(Some(UNSIZED_ARRAY_LENGTH), |count| count.value);
        let count = count.filter(|&count| count <= MAX_ELEMENTS).context("an array of descriptors is too long")?;
        ensure!(set < MAX_SETS, "a set is beyond the device's");
        let elements = (0..count).map(|index| self.element(descriptor, kind, index)).collect::<Result<_>>()?;
        self.job.descriptors.push(job::Descriptor { set, binding, kind, input_attachment_index, elements });
        Ok(())
    }

    fn element(&mut self, descriptor: &Descriptor, kind: DescriptorKind, index: usize) -> Result<Element> {
        let name = format!("set {}, binding {}, element {index}", descriptor.set, descriptor.binding);
        let needs = self.host.needs(descriptor, index);
        let mut element = Element::default();
        match (kind, &descriptor.image) {
            (Other, _) => bail!("the test has no acceleration structures or tensors"),
            (UniformTexelBuffer | StorageTexelBuffer, Some(image)) => {
                let format = texture_format(image, &needs)?;
                let span = self.memory.allocate(BUFFER_TEXELS * format.channels * format.number.size());
                self.memory.fill(Run::over(span, format.number), any_texels(format));
                if kind == StorageTexelBuffer {
                    self.watch(name, span, format.number);
                }
                element.buffer = Some(span);
                element.texel_format = Some(format);
            }
            (UniformBuffer | StorageBuffer, _) => {
                let integers = if self.host.launch.is_some() { Integers::AnyBits } else { Integers::Small };
                let (span, runs) =
                    buffers::add(&mut self.memory, &self.reflection.types, descriptor.type_index, integers)?;
                element.buffer = Some(span);
                if kind == StorageBuffer {
                    self.memory.outputs.push(Output { name, span, runs });
                }
            }
            (_, Some(image)) => element.texture = Some(self.add_texture(name, kind, image, &needs)?),
            _ => {}
        }
        if let Sampler | CombinedImageSampler = kind {
            ensure!(!needs.has_two_samplers, "one sampler both compares and does not, which Vulkan leaves undefined");
            let is_integer = descriptor.image.as_ref().is_some_and(|image| image.number().is_integer());
            element.sampler = Some(job::Sampler {
                is_linear: !needs.is_nearest && !is_integer,
                compares: needs.compares,
                address_mode: ADDRESS_MODES[(descriptor.binding as usize + index) % ADDRESS_MODES.len()],
            });
        }
        Ok(element)
    }

    fn add_texture(&mut self, name: String, kind: DescriptorKind, image: &Image, needs: &Needs) -> Result<usize> {
        let format = texture_format(image, needs)?;
        if image.multisampled {
            ensure!(!image.arrayed && kind != StorageImage, "the test has no multisampled arrays or storage images");
            return self.add_painted_texture(format);
        }
        let (dimension, size) = match image.dimension {
            _ if kind == InputAttachment => (Dimension::D2, [SIDE, SIDE, 1]),
            Dimension::D1 => (Dimension::D1, [16, 1, 1]),
            Dimension::D2 => (Dimension::D2, [16, 8, 1]),
            Dimension::D3 => (Dimension::D3, [16, 8, 4]),
            Dimension::Cube => (Dimension::Cube, [8, 8, 1]),
            Dimension::Other => bail!("the test has no images of this dimension"),
        };
        let layers = match (dimension, image.arrayed) {
            (Dimension::Cube, true) => 12,
            (Dimension::Cube, false) => 6,
            (_, true) => 5,
            (_, false) => 1,
        };
        let role = if kind == StorageImage { Role::Storage } else { Role::Sampled };
        let has_mips = matches!(kind, SampledImage | CombinedImageSampler) && !needs.has_one_level;
        let level = |level: u32| {
            let size = size.map(|side: u32| (side >> level).max(1));
            let count = (size.iter().product::<u32>() * layers) as usize * format.channels;
            let texels = self.memory.allocate(count * format.number.size());
            let fill = if format.number.is_integer() { Fill::Small } else { Fill::Between(0.02, 0.98) };
            self.memory.fill(Run::over(texels, format.number), fill);
            Level { size, texels }
        };
        let levels: Vec<_> = (0..if has_mips { 4 } else { 1 }).map(level).collect();
        if role == Role::Storage {
            self.watch(name, levels[0].texels, format.number);
        }
        self.job.textures.push(Texture {
            dimension,
            is_arrayed: image.arrayed,
            format,
            layers,
            samples: 1,
            role,
            levels,
        });
        Ok(self.job.textures.len() - 1)
    }
}

fn texture_format(image: &Image, needs: &Needs) -> Result<Format> {
    if let Some(name) = image.format.as_ref().or(needs.storage_format.as_ref()) {
        return Format::named(name).map_err(Error::msg);
    }
    // Filtering 8-bit texels would round, and so turn a tiny difference in a coordinate into a whole step.
    Ok(match (image.number(), image.multisampled) {
        _ if needs.is_depth => DEPTH16,
        (number, false) => Format::of(number, 4),
        (Number::U32, true) => Format::of(Number::U16, 4),
        (Number::I32, true) => Format::of(Number::I16, 4),
        (_, true) => Format::of(Number::F16, 4),
    })
}

/// Integers take every value that a channel can hold, so that a wrong shift or sign shows.
fn any_texels(format: Format) -> Fill {
    match format.number.is_integer() {
        true => Fill::Between(0.0, 256f64.powi(format.number.size() as i32)),
        false => Fill::Between(-1.0, 1.0),
    }
}
