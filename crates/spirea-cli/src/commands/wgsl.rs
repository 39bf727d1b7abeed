//! `spirea wgsl`.

use std::str::FromStr;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use spirea::tool::{self, Audit};
use spirea::wgsl::{Approximation, Descriptor, Options, Slot, Source, StorageFormat, Translation};
use spirea::{Input, ParseError};

use super::optimize::LevelArgs;
use super::validate::ValidationArgs;
use crate::batch::{self, Batch, Format, InputArgs, ModuleArgs, OutputArgs, OutputKind, Product, Writes};
use crate::status::{Fatal, Status};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    output: OutputArgs,
    /// Describe the layout, features and limits that WebGPU needs, in NAME.json beside each output
    #[arg(long)]
    reflect: bool,
    /// Map each output to the lines of its GLSL, or to those that its module records, in NAME.wgsl.map
    #[arg(long)]
    source_map: bool,
    /// Translate the inputs as the stages of one pipeline, with varyings that match and one layout
    #[arg(long)]
    link: bool,
    #[command(flatten)]
    level: LevelArgs,
    #[command(flatten)]
    translation: TranslationArgs,
    #[command(flatten)]
    module: ModuleArgs,
    #[command(flatten)]
    validation: ValidationArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Translation")]
struct TranslationArgs {
    /// Translate only the entry points with these names
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    only: Vec<String>,
    /// Negate the Y of each vertex's position, to draw as a Vulkan viewport of positive height does [default]
    #[arg(long, overrides_with_all = ["flip_y", "no_flip_y"])]
    flip_y: bool,
    /// Keep positions as they are, to draw as a Vulkan viewport of negative height does
    #[arg(long, overrides_with_all = ["flip_y", "no_flip_y"])]
    no_flip_y: bool,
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
    /// Leave the resources that no entry point uses out of the WGSL and the layout
    #[arg(long)]
    drop_unused: bool,
    /// Refuse even the approximations that are on by default
    #[arg(long)]
    strict: bool,
    /// Make this approximation, with a warning, and do not refuse
    #[arg(long, value_name = "CODE", value_delimiter = ',', value_parser = approximations())]
    allow: Vec<Approximation>,
    /// Give a specialization constant this default, which also sets the arrays' lengths that depend on it
    #[arg(long, value_name = "ID=VALUE", value_parser = |text: &str| assignment(text, number, constant))]
    spec_const: Vec<(u32, f64)>,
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

impl TranslationArgs {
    fn options(&self) -> Options {
        let mut options = Options::default();
        options.flip_y = !self.no_flip_y;
        options.immediates = self.immediates;
        options.f16_as_f32 = self.f16_as_f32;
        options.point_quads = self.point_quads;
        options.clip_varyings = self.clip_varyings;
        options.built_in_location = self.built_in_location.unwrap_or(options.built_in_location);
        options.debug_printf = self.debug_printf;
        options.drop_unused = self.drop_unused;
        options.strict = self.strict;
        options.entry_points.clone_from(&self.only);
        options.allow.clone_from(&self.allow);
        options.spec_constants.extend(self.spec_const.iter().copied());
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
    let mut options = args.translation.options();
    options.validation = args.validation.applied_to(options.validation);
    options.reflect = args.reflect;
    options.source_map = args.source_map;
    let is_json = args.input.format == Format::Json;
    let companion = args.reflect.then_some("json");
    let writes =
        Writes { args: &args.output, kind: OutputKind::Text, extension: "wgsl", companion, maps: args.source_map };
    let product = |Translation { text, reflection, source_map, warnings, .. }| Product {
        output: Some(text.into()),
        companion: reflection.as_ref().filter(|_| args.output.names_files()).map(super::json_file),
        reflection: reflection.as_ref().filter(|_| is_json).map(super::json_field),
        source_map,
        warnings,
    };
    let env = args.validation.target_env;
    let batch = Batch { args: &args.input, reads: args.module.reads(env), writes: Some(writes) };
    let audit = Audit::new(&options);
    let review = |inputs| audit.warnings(inputs);
    let optimizer = args.level.options().map(|mut optimizer| {
        // The host's layout must not depend on how much was optimised away.
        optimizer.preserve_interface = true;
        optimizer.validation = options.validation.clone();
        optimizer
    });
    let load = |source: &batch::Source| {
        let module = tool::module(source.module(env), &options.validation)?;
        audit.see((&module).into());
        optimizer.as_ref().map_or(Ok(module.clone()), |optimizer| spirea::optimize(&module, optimizer))
    };
    if !args.link {
        return batch.run_each_then(&|source| Ok(product(spirea::to_wgsl(&load(source)?, &options)?)), &review);
    }
    let link = |sources: &[batch::Source]| {
        let (mut modules, mut failures) = (Vec::new(), Vec::new());
        for (index, source) in sources.iter().enumerate() {
            match load(source) {
                Ok(module) => modules.push(module),
                Err(error) => failures.push((index, error.into())),
            }
        }
        if !failures.is_empty() {
            return Err(failures);
        }
        let modules: Vec<_> = modules.iter().map(Input::from).collect();
        Ok(spirea::wgsl::link(&modules, &options).map_err(super::failures)?.into_iter().map(product).collect())
    };
    batch.run_together(&link, &review)
}

type Parsed<T> = Result<T, String>;

fn approximations() -> impl TypedValueParser<Value = Approximation> {
    PossibleValuesParser::new(Approximation::ALL.iter().map(|it| it.name())).try_map(|name| name.parse())
}

fn assignment<K, V>(text: &str, key: fn(&str) -> Parsed<K>, value: fn(&str) -> Parsed<V>) -> Parsed<(K, V)> {
    let (left, right) = text.split_once('=').ok_or("there is no `=`")?;
    Ok((key(left)?, value(right)?))
}

fn parsed<T: FromStr<Err = ParseError>>(text: &str) -> Parsed<T> {
    text.parse().map_err(|error: ParseError| error.to_string())
}

fn number(text: &str) -> Parsed<u32> {
    text.parse().map_err(|_| format!("`{text}` is not a whole number"))
}

fn constant(text: &str) -> Parsed<f64> {
    let hexadecimal = || u32::from_str_radix(text.strip_prefix("0x")?, 16).ok().map(f64::from);
    let value = text.parse().ok().or(text.parse::<bool>().ok().map(f64::from)).or_else(hexadecimal);
    value.filter(|it: &f64| it.is_finite()).ok_or_else(|| format!("`{text}` is not a finite number, `true` or `false`"))
}

fn storage_format(text: &str) -> Parsed<(Option<Descriptor>, StorageFormat)> {
    let (which, format) = text.split_once('=').map_or((None, text), |(which, format)| (Some(which), format));
    Ok((which.map(parsed).transpose()?, parsed(format)?))
}
