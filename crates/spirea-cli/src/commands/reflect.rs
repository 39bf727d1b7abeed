//! `spirea reflect`.

use spirea::ReflectOptions;

use super::validate::ValidationArgs;
use crate::batch::{Batch, Format, InputArgs, ModuleArgs, OutputArgs, OutputKind, Product, Writes};
use crate::status::{Fatal, Status};

#[derive(clap::Args)]
#[command(after_help = "Tables are printed for a person. An output file holds JSON.")]
pub(crate) struct Args {
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    module: ModuleArgs,
    #[command(flatten)]
    validation: ValidationArgs,
}

pub(crate) fn run(args: &Args) -> Result<Status, Fatal> {
    let mut options = ReflectOptions::default();
    options.validation = args.validation.applied_to(options.validation);
    let writes = Writes {
        args: &args.output,
        kind: OutputKind::Report,
        extension: "json",
        companion: None,
        maps: false,
        splits: None,
    };
    Batch { args: &args.input, reads: args.module.reads(args.validation.target_env), writes: Some(writes) }.run_each(
        &|source| {
            let reflection = spirea::reflect(source.module(args.validation.target_env), &options)?;
            let is_json = args.input.format == Format::Json;
            let output = if args.output.names_files() {
                Some(super::json_file(&reflection))
            } else {
                let tables = (!is_json).then(|| format!("{}: {reflection}\n", spirea::tool::printable(&source.name)));
                tables.map(|text| super::disarmed(&text).unwrap_or(text).into())
            };
            Ok(Product { output, reflection: is_json.then(|| super::json_field(&reflection)), ..Product::default() })
        },
    )
}
