//! `spirea as`.

use spirea::{AssembleOptions, TargetEnv};

use crate::batch::{Batch, InputArgs, OutputArgs, OutputKind, Product, Reads, Writes};
use crate::status::{Fatal, Status};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    pub(crate) input: InputArgs,
    #[command(flatten)]
    output: OutputArgs,
    /// Write the newest SPIR-V version that this environment reads [default: spv1.6]
    #[arg(long, value_name = "ENV", value_parser = super::target_envs())]
    target_env: Option<TargetEnv>,
    /// Give an id like %12 that very number, and named ids the numbers left over
    #[arg(long)]
    preserve_numeric_ids: bool,
}

pub(crate) fn run(args: &Args) -> Result<Status, Fatal> {
    let mut options = AssembleOptions::default();
    options.target_env = args.target_env.unwrap_or(options.target_env);
    options.preserve_numeric_ids = args.preserve_numeric_ids;

    let writes = Writes {
        args: &args.output,
        kind: OutputKind::Binary,
        extension: "spv",
        companion: None,
        maps: false,
        splits: None,
    };
    Batch { args: &args.input, reads: Reads::Assembly, writes: Some(writes) }
        .run_each(&|source| Ok(Product::of_words(&spirea::assemble(source.assembly()?, &options)?)))
}
