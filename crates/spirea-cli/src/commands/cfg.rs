//! `spirea cfg`.

use crate::batch::{Batch, Contents, InputArgs, ModuleArgs, OutputArgs, OutputKind, Product, Writes};
use crate::status::{Fatal, Status};

#[derive(clap::Args)]
#[command(after_help = "To see it: spirea cfg a.spv | dot -Tsvg -o a.svg")]
pub(crate) struct Args {
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    output: OutputArgs,
    /// Draw only the function that has this name, id or entry point
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    #[command(flatten)]
    module: ModuleArgs,
}

pub(crate) fn run(args: &Args) -> Result<Status, Fatal> {
    let writes = Writes {
        args: &args.output,
        kind: OutputKind::Text,
        extension: "dot",
        companion: None,
        maps: false,
        splits: None,
    };
    Batch { args: &args.input, reads: args.module.reads(None), writes: Some(writes) }.run_each(&|source| {
        let graph = spirea::tool::control_flow_graph(source.module(None), args.function.as_deref())?;
        Ok(Product::of(Contents::pieces(move |sink| graph.write(sink))))
    })
}
