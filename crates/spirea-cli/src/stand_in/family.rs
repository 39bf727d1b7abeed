//! What the stand-ins for the programs of SPIRV-Tools share.

use std::ffi::OsString;
use std::path::PathBuf;

use spirea::TargetEnv;

use crate::batch::{Batch, Brief, Compiler, GlslArgs, InputArgs, OutputArgs, OutputKind, Reads, Writes};
use crate::status::{self, Fatal, Status};

/// The release of SPIRV-Tools whose options these are. Build scripts look for it in the first line of `--version`.
const RELEASE: &str = "v2026.4";

pub(super) fn print_version(later_lines: &str) -> Result<(), Fatal> {
    let ours = env!("CARGO_PKG_VERSION");
    status::print(format!("SPIRV-Tools {RELEASE} command line, by spirea {ours}\n{later_lines}").as_bytes())
}

/// Runs a batch that makes a module of `inputs`. Builds often give it the name of its input.
pub(super) fn modules(
    inputs: Vec<PathBuf>,
    output: &OutputArgs,
    kind: OutputKind,
    run: impl FnOnce(Batch) -> Result<Status, Fatal>,
) -> Result<Status, Fatal> {
    if let Some(folder) = inputs.iter().find(|input| input.is_dir()) {
        return Err(Fatal(format!("`{}` is a folder", folder.display())));
    }
    let mut args = InputArgs::brief(inputs, Brief::default());
    args.is_exact = true;
    args.may_be_replaced = true;
    let glsl = GlslArgs::default();
    let reads = Reads::Modules(Compiler::new(&glsl, TargetEnv::Vulkan1_0));
    run(Batch {
        args: &args,
        reads,
        writes: Some(Writes { args: output, kind, extension: "spv", companion: None, maps: false, splits: None }),
    })
}

/// Those tools also take a switch as `--raw-id=true` or `--raw-id=false`.
pub(super) fn without_boolean(argument: OsString) -> Option<OsString> {
    match argument.to_str().filter(|text| text.starts_with("--")).and_then(|text| text.split_once('=')) {
        Some((_, "false")) => None,
        Some((switch, "true")) => Some(switch.into()),
        _ => Some(argument),
    }
}
