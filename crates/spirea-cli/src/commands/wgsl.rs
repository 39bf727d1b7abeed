//! `spirea wgsl`.

use spirea::tool::Audit;
use spirea::wgsl::{Descriptor, Options, Slot, Source, StorageFormat};

use super::translate::{self, Parsed, Target, assignment, number, parsed};
use crate::status::{Fatal, Status};

pub(crate) type Args = translate::Args<WgslArgs>;

#[derive(clap::Args)]
#[command(next_help_heading = "WGSL")]
pub(crate) struct WgslArgs {
    /// Make push constants WGSL immediates, where their type allows, and not a uniform buffer
    #[arg(long)]
    immediates: bool,
    /// Compute 16-bit floats in 32 bits, for a device without the shader-f16 feature
    #[arg(long)]
    f16_as_f32: bool,
    /// Draw each point as an instanced quad, which gives PointSize and PointCoord
    #[arg(long)]
    point_quads: bool,
    /// Pass clip distances on as varyings, for a fragment shader that reads them. --link does so where one does
    #[arg(long)]
    clip_varyings: bool,
    /// The first of the three locations that carry clip distances and PointCoord [default: 11]
    #[arg(long, value_name = "LOCATION")]
    built_in_location: Option<u32>,
    /// Write each debug printf to a storage buffer, with the format strings in the reflection
    #[arg(long)]
    debug_printf: bool,
    /// Put a descriptor set in another group
    #[arg(long, value_name = "SET=GROUP", value_parser = |text: &str| assignment(text, number, number))]
    group: Vec<(u32, u32)>,
    /// Put a binding in this slot. WHAT is SET:BINDING[:ELEMENT][:sampler|:comparison|:non-filtering|:state], push-constants, draw-parameters or debug-printf
    #[arg(long, value_name = "WHAT=GROUP:BINDING", value_parser = |text: &str| assignment(text, parsed::<Source>, parsed::<Slot>))]
    slot: Vec<(Source, Slot)>,
    /// This texture has a depth format
    #[arg(long, value_name = "SET:BINDING")]
    depth: Vec<Descriptor>,
    /// This texture has a format that cannot be filtered
    #[arg(long, value_name = "SET:BINDING")]
    unfilterable: Vec<Descriptor>,
    /// This buffer is bound with a dynamic offset
    #[arg(long, value_name = "SET:BINDING")]
    dynamic_offset: Vec<Descriptor>,
    /// Keep this storage image in a buffer, as a shader that uses it atomically does
    #[arg(long, value_name = "SET:BINDING")]
    image_buffer: Vec<Descriptor>,
    /// The format of one storage image or texel buffer that has none, or of all that are written
    #[arg(long, value_name = "[SET:BINDING=]FORMAT", value_parser = storage_format)]
    storage_format: Vec<(Option<Descriptor>, StorageFormat)>,
    /// The length of an array of descriptors that has none
    #[arg(long, value_name = "SET:BINDING=N", value_parser = |text: &str| assignment(text, parsed::<Descriptor>, number))]
    array_length: Vec<(Descriptor, u32)>,
}

impl WgslArgs {
    fn options(&self) -> Options {
        let mut options = Options::default();
        options.immediates = self.immediates;
        options.f16_as_f32 = self.f16_as_f32;
        options.point_quads = self.point_quads;
        options.clip_varyings = self.clip_varyings;
        options.built_in_location = self.built_in_location.unwrap_or(options.built_in_location);
        options.debug_printf = self.debug_printf;
        options.groups.extend(self.group.iter().copied());
        options.slots.extend(self.slot.iter().copied());
        let all = &mut options.descriptors;
        self.depth.iter().for_each(|&it| all.entry(it).or_default().is_depth = true);
        self.unfilterable.iter().for_each(|&it| all.entry(it).or_default().is_unfilterable = true);
        self.dynamic_offset.iter().for_each(|&it| all.entry(it).or_default().has_dynamic_offset = true);
        self.image_buffer.iter().for_each(|&it| all.entry(it).or_default().is_image_buffer = true);
        self.array_length.iter().for_each(|&(it, length)| all.entry(it).or_default().array_length = Some(length));
        for &(descriptor, format) in &self.storage_format {
            *descriptor.map_or(&mut options.storage_format, |it| &mut all.entry(it).or_default().storage_format) =
                Some(format);
        }
        options
    }
}

pub(crate) fn run(args: &Args) -> Result<Status, Fatal> {
    let options = args.applied_to(args.target.options());
    let translate = |module: &_, options: &_| spirea::to_wgsl(module, options);
    args.run(&Target { extension: "wgsl", translate, link: spirea::wgsl::link }, &options, &Audit::new(&options))
}

fn storage_format(text: &str) -> Parsed<(Option<Descriptor>, StorageFormat)> {
    let (which, format) = text.split_once('=').map_or((None, text), |(which, format)| (Some(which), format));
    Ok((which.map(parsed).transpose()?, parsed(format)?))
}
