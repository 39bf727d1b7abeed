//! `spirea opt`, and the `-O` flag that it shares with the commands that compile and translate.

use spirea::opt::{Level, Options, SpecValue};
use spirea::{Input, Module};

use super::validate::ValidationArgs;
use crate::batch::{Batch, InputArgs, ModuleArgs, OutputArgs, OutputKind, Product, Source, Writes};
use crate::status::{Fatal, Status};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    level: LevelArgs,
    /// Optimise the inputs as the stages of one pipeline, and remove the outputs that the next stage does not read
    #[arg(long)]
    link: bool,
    /// Keep the resources that no code uses
    #[arg(long)]
    preserve_bindings: bool,
    /// Keep the resources and the inputs that no code uses
    #[arg(long, conflicts_with = "link")]
    preserve_interface: bool,
    /// Remove names, sources, lines and source-level debug information
    #[arg(long)]
    strip_debug: bool,
    /// Remove every non-semantic instruction, debug printf too
    #[arg(long)]
    strip_nonsemantic: bool,
    /// Give a specialization constant this default
    #[arg(long, value_name = "ID=VALUE", value_parser = spec_const)]
    spec_const: Vec<(u32, SpecValue)>,
    /// Make each specialization constant a plain one, so that it can be folded
    #[arg(long)]
    freeze_spec_const: bool,
    #[command(flatten)]
    module: ModuleArgs,
    #[command(flatten)]
    validation: ValidationArgs,
}

#[derive(clap::Args)]
pub(crate) struct LevelArgs {
    /// Optimise: -O for speed, -Os for size, -O0 not at all
    #[arg(short = 'O', long = "optimize", value_name = "LEVEL", num_args = 0..=1, require_equals = true, default_missing_value = "speed")]
    level: Option<LevelName>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum LevelName {
    Speed,
    Size,
    None,
}

impl LevelArgs {
    fn level(&self) -> Option<Level> {
        self.level.map(|name| match name {
            LevelName::Speed => Level::Speed,
            LevelName::Size => Level::Size,
            LevelName::None => Level::None,
        })
    }

    /// The options for a command that optimises only when it is asked to.
    pub(crate) fn options(&self) -> Option<Options> {
        self.level().filter(|&level| level != Level::None).map(Options::new)
    }
}

pub(crate) fn run(args: &Args) -> Result<Status, Fatal> {
    let mut options = Options::new(args.level.level().unwrap_or_default());
    options.preserve_bindings = args.preserve_bindings;
    options.preserve_interface = args.preserve_interface;
    options.strip_debug = args.strip_debug;
    options.strip_non_semantic = args.strip_nonsemantic;
    options.spec_constants.extend(args.spec_const.iter().copied());
    options.freeze_spec_constants = args.freeze_spec_const;
    options.validation = args.validation.applied_to(options.validation);
    let env = args.validation.target_env;
    let writes = Writes {
        args: &args.output,
        kind: OutputKind::Binary,
        extension: "spv",
        companion: None,
        maps: false,
        splits: None,
    };
    let batch = Batch { args: &args.input, reads: args.module.reads(env), writes: Some(writes) };
    if !args.link {
        return batch.run_each(&|source| Ok(product(&spirea::optimize(source.module(env), &options)?)));
    }
    let link = |sources: &[Source]| {
        let stages: Vec<Input<'_>> = sources.iter().map(|source| source.module(env)).collect();
        Ok(spirea::opt::link(&stages, &options).map_err(super::failures)?.iter().map(product).collect())
    };
    batch.run_together(&link, &|_| Vec::new())
}

pub(crate) fn product(module: &Module) -> Product {
    Product { warnings: module.warnings().to_vec(), ..Product::of_words(module.words()) }
}

fn spec_const(text: &str) -> Result<(u32, SpecValue), String> {
    let (id, value) = text.split_once('=').ok_or("there is no `=`")?;
    let id = id.parse().map_err(|_| format!("`{id}` is not a whole number"))?;
    Ok((id, value.parse().map_err(|error: spirea::ParseError| error.to_string())?))
}
