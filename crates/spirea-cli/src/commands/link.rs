//! `spirea link`.

use spirea::{Input, LinkOptions, TargetEnv};

use super::validate::ValidationArgs;
use crate::batch::{Batch, Failure, InputArgs, ModuleArgs, OutputArgs, OutputKind, Product, Source, Writes};
use crate::status::{Fatal, Status};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    input: InputArgs,
    /// Write the linked module to FILE, or to standard output for -
    #[arg(short, long, value_name = "FILE")]
    output: std::path::PathBuf,
    /// Keep the exports, so that the result can be linked again
    #[arg(long)]
    create_library: bool,
    /// Leave an import that no module exports in the result
    #[arg(long)]
    allow_partial_linkage: bool,
    /// Let a kernel's imported function take pointers to other types than its export does
    #[arg(long)]
    allow_pointer_mismatch: bool,
    /// Give the result the highest SPIR-V version of the inputs, which otherwise must have the same
    #[arg(long)]
    use_highest_version: bool,
    #[command(flatten)]
    module: ModuleArgs,
    #[command(flatten)]
    validation: ValidationArgs,
}

pub(crate) fn run(args: &Args) -> Result<Status, Fatal> {
    let mut options = LinkOptions::default();
    options.create_library = args.create_library;
    options.allow_partial_linkage = args.allow_partial_linkage;
    options.allow_pointer_mismatch = args.allow_pointer_mismatch;
    options.use_highest_version = args.use_highest_version;
    options.validation = args.validation.applied_to(options.validation);
    let env = args.validation.target_env;
    let output = OutputArgs::to(Some(args.output.clone()));
    let writes =
        Writes { args: &output, kind: OutputKind::Joint, extension: "spv", companion: None, maps: false, splits: None };
    Batch { args: &args.input, reads: args.module.reads(env), writes: Some(writes) }
        .run_together(&|sources| products(sources, env, &options), &|_| Vec::new())
}

/// The linked module, as the product of the first source.
pub(crate) fn products(
    sources: &[Source],
    env: Option<TargetEnv>,
    options: &LinkOptions,
) -> Result<Vec<Product>, Vec<(usize, Failure)>> {
    let parts: Vec<Input<'_>> = sources.iter().map(|source| source.module(env)).collect();
    let linked = spirea::link_modules(&parts, options).map_err(super::failures)?;
    let rest = std::iter::repeat_with(Product::default);
    Ok([Product::of_words(linked.words())].into_iter().chain(rest).take(sources.len()).collect())
}
