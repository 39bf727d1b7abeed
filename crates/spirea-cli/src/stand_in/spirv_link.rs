//! Acts as `spirv-link`.

use std::ffi::OsString;
use std::path::PathBuf;

use spirea::LinkOptions;

use super::family::{self, modules};
use super::flags::{Flag, Table, idle, option, refused, switch};
use crate::batch::{OutputArgs, OutputKind};
use crate::commands::link;
use crate::status::{Fatal, Status};

#[derive(Default)]
struct Settings {
    options: LinkOptions,
    inputs: Vec<PathBuf>,
    output: Option<PathBuf>,
    asks_help: bool,
    asks_version: bool,
}

const FLAGS: &[Flag<Settings>] = &[
    option("-o <file>", |it, values| values.next().map(|file| it.output = Some(file))),
    switch("--allow-partial-linkage", |it| it.options.allow_partial_linkage = true),
    switch("--allow-pointer-mismatch", |it| it.options.allow_pointer_mismatch = true),
    switch("--create-library", |it| it.options.create_library = true),
    switch("--use-highest-version", |it| it.options.use_highest_version = true),
    // spirv-link only decodes by this, and does not hold the result to its rules.
    option("--target-env <env>, --target-env=<env>", |_, values| {
        values.with(str::parse::<spirea::TargetEnv>).map(drop)
    }),
    option("-- <input>...", |it, values| {
        it.inputs.extend(values.take_rest().map(PathBuf::from));
        Ok(())
    }),
    switch("-h, --help", |it| it.asks_help = true),
    switch("--version", |it| it.asks_version = true),
    // The result is always validated.
    idle("--verify-ids"),
    refused("--fnvar-<what>", "spirea does not link the function variants of SPV_INTEL_function_variants"),
];

const TABLE: Table<Settings> = Table {
    usage: "spirv-link [options] [-o <output>] <input>...",
    flags: FLAGS,
    ignores_case: false,
    input: |it, path| it.inputs.push(path.into()),
};

pub(super) fn run(arguments: Vec<OsString>) -> Result<u8, Fatal> {
    let mut settings = Settings::default();
    TABLE.read(&mut settings, arguments.into_iter().filter_map(family::without_boolean).collect())?;
    if settings.asks_help {
        return TABLE.print_help().map(|()| 0);
    } else if settings.asks_version {
        return family::print_version("Target: SPIR-V 1.6\n").map(|()| 0);
    } else if settings.inputs.is_empty() {
        return Err(Fatal("there is no input".to_owned()));
    }
    let output = OutputArgs::to(settings.output.or_else(|| Some("out.spv".into())));
    let status = modules(settings.inputs, &output, OutputKind::Joint, |batch| {
        batch.run_together(&|sources| link::products(sources, None, &settings.options), &|_| Vec::new())
    })?;
    Ok(u8::from(status != Status::Ok))
}
