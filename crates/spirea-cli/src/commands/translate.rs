//! What the commands that write a high-level language share.

use std::str::FromStr;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde::Serialize;
use spirea::tool::{self, Audit, Common, TargetOptions};
use spirea::wgsl::Approximation;
use spirea::{Input, LinkError, Module, ParseError, Translation};

use super::optimize::LevelArgs;
use super::validate::ValidationArgs;
use crate::batch::{self, Batch, Format, InputArgs, ModuleArgs, OutputArgs, OutputKind, Product, Writes};
use crate::status::{Fatal, Status};

// `T` is the target's own arguments.
#[derive(clap::Args)]
pub(crate) struct Args<T: clap::Args> {
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    output: OutputArgs,
    /// Describe what the host must bind and set, in a .json file beside each output
    #[arg(long)]
    reflect: bool,
    /// Map each output to the lines of its GLSL, or to those that its module records, in a .map file beside it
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
    pub(super) target: T,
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
    /// Draw as a Vulkan viewport of positive height does [default]
    #[arg(long, overrides_with_all = ["flip_y", "no_flip_y"])]
    flip_y: bool,
    /// Draw as a Vulkan viewport of negative height does
    #[arg(long, overrides_with_all = ["flip_y", "no_flip_y"])]
    no_flip_y: bool,
    /// Leave the resources that no entry point uses out of the code and the reflection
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
}

/// The library's calls for one language.
pub(super) struct Target<O, R> {
    pub(super) extension: &'static str,
    pub(super) translate: fn(&Module, &O) -> Result<Translation<R>, spirea::Error>,
    pub(super) link: Link<O, R>,
}

type Link<O, R> = fn(&[Input<'_>], &O) -> Result<Vec<Translation<R>>, LinkError>;

impl<T: clap::Args + Sync> Args<T> {
    pub(super) fn applied_to<O: TargetOptions>(&self, mut options: O) -> O {
        let args = &self.translation;
        let validation = self.validation.applied_to(options.common().validation.clone());
        options.set_common(Common {
            validation: &validation,
            reflect: self.reflect,
            source_map: self.source_map,
            entry_points: &args.only,
            flip_y: !args.no_flip_y,
            drop_unused: args.drop_unused,
            strict: args.strict,
            allow: &args.allow,
            spec_constants: &args.spec_const.iter().copied().collect(),
        });
        options
    }

    pub(super) fn run<O: TargetOptions + Sync, R: Serialize>(
        &self,
        target: &Target<O, R>,
        options: &O,
        audit: &Audit,
    ) -> Result<Status, Fatal> {
        let validation = options.common().validation;
        let is_json = self.input.format == Format::Json;
        let companion = self.reflect.then_some(match target.extension {
            "metal" => "metal.json",
            "hlsl" => "hlsl.json",
            "glsl" => "glsl.json",
            _ => "json",
        });
        let writes = Writes {
            args: &self.output,
            kind: OutputKind::Text,
            extension: target.extension,
            companion,
            maps: self.source_map,
            splits: (target.extension == "glsl").then_some(options.common().entry_points),
        };
        let product = |Translation { text, reflection, source_map, warnings, .. }: Translation<R>| Product {
            output: Some(text.into()),
            companion: reflection.as_ref().filter(|_| self.output.names_files()).map(super::json_file),
            reflection: reflection.as_ref().filter(|_| is_json).map(super::json_field),
            source_map,
            warnings,
            ..Product::default()
        };
        let env = self.validation.target_env;
        let batch = Batch { args: &self.input, reads: self.module.reads(env), writes: Some(writes) };
        let review = |inputs| audit.warnings(inputs);
        let optimizer = self.level.options().map(|mut optimizer| {
            // The host's layout must not depend on how much was optimised away.
            optimizer.preserve_interface = true;
            optimizer.validation = validation.clone();
            optimizer
        });
        let load = |source: &batch::Source| {
            let mut module = tool::module(source.module(env), validation)?;
            audit.see((&module).into());
            if let Some(index) = source.entry_point {
                module = tool::with_entry_point(&module, index, None, validation)?;
            }
            optimizer.as_ref().map_or(Ok(module.clone()), |optimizer| spirea::optimize(&module, optimizer))
        };
        if !self.link {
            return batch.run_each_then(&|source| Ok(product((target.translate)(&load(source)?, options)?)), &review);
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
            Ok((target.link)(&modules, options).map_err(super::failures)?.into_iter().map(product).collect())
        };
        batch.run_together(&link, &review)
    }
}

pub(super) type Parsed<T> = Result<T, String>;

fn approximations() -> impl TypedValueParser<Value = Approximation> {
    PossibleValuesParser::new(Approximation::ALL.iter().map(|it| it.name())).try_map(|name| name.parse())
}

pub(super) fn assignment<K, V>(text: &str, key: fn(&str) -> Parsed<K>, value: fn(&str) -> Parsed<V>) -> Parsed<(K, V)> {
    let (left, right) = text.split_once('=').ok_or("there is no `=`")?;
    Ok((key(left)?, value(right)?))
}

pub(super) fn parsed<T: FromStr<Err = ParseError>>(text: &str) -> Parsed<T> {
    text.parse().map_err(|error: ParseError| error.to_string())
}

pub(super) fn number(text: &str) -> Parsed<u32> {
    text.parse().map_err(|_| format!("`{text}` is not a whole number"))
}

fn constant(text: &str) -> Parsed<f64> {
    let hexadecimal = || u32::from_str_radix(text.strip_prefix("0x")?, 16).ok().map(f64::from);
    let value = text.parse().ok().or(text.parse::<bool>().ok().map(f64::from)).or_else(hexadecimal);
    value.filter(|it: &f64| it.is_finite()).ok_or_else(|| format!("`{text}` is not a finite number, `true` or `false`"))
}
