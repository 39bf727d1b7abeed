//! The `spirea` command. Each subcommand says what to do with one input; `batch` does the rest.

mod arguments;
mod batch;
mod commands;
mod stand_in;
mod status;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::batch::ManifestArgs;
use crate::commands::{
    assemble, cfg, compile, disassemble, explain, glsl, hlsl, link, manual, msl, optimize, reflect, validate, wgsl,
};
use crate::stand_in::shims;
use crate::status::{Fatal, Status};

/// A SPIR-V toolchain
#[derive(Parser)]
#[command(name = "spirea", version, propagate_version = true, args_override_self = true, after_help = status::HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

// Only the arguments of the command that is run are built, which shortens every start. They would take a doc
// comment on an `Args` struct for the command's summary, so those have plain comments.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Compile Vulkan GLSL or WGSL to modules
    Compile(compile::Args),
    /// Validate modules
    Val(validate::Args),
    /// Optimise modules
    Opt(optimize::Args),
    /// Link modules into one
    Link(link::Args),
    /// Translate modules to WGSL
    Wgsl(Box<wgsl::Args>),
    /// Translate modules to Metal Shading Language
    Msl(Box<msl::Args>),
    /// Translate modules to HLSL
    Hlsl(Box<hlsl::Args>),
    /// Translate modules to GLSL for OpenGL, OpenGL ES or Vulkan
    Glsl(Box<glsl::Args>),
    /// Build every shader, variant and target of a manifest
    Build(ManifestArgs),
    /// Assemble text into modules
    As(assemble::Args),
    /// Disassemble modules
    Dis(disassemble::Args),
    /// Describe the entry points, resources and layouts of modules
    Reflect(reflect::Args),
    /// Draw the control flow of functions, for Graphviz
    Cfg(cfg::Args),
    /// Make links that act as glslc, glslang, spirv-cross and the SPIR-V tools
    Shims(shims::Args),
    /// Explain a diagnostic's code, or list them all
    Explain(explain::Args),
    /// Print a script that completes these commands in a shell
    Completions(manual::CompletionsArgs),
    /// Print the manual page, or write all of them
    Man(manual::ManArgs),
}

fn main() -> ExitCode {
    if let Some(tool) = std::env::args_os().next().and_then(|program| stand_in::called_as(&program)) {
        return tool.run(std::env::args_os().skip(1).collect());
    }
    let result = arguments::parse(std::env::args_os()).and_then(run);
    result.unwrap_or_else(Fatal::report).into()
}

fn run(cli: Cli) -> Result<Status, Fatal> {
    match cli.command {
        Command::Compile(args) => compile::run(&args),
        Command::Val(args) => validate::run(&args),
        Command::Opt(args) => optimize::run(&args),
        Command::Link(args) => link::run(&args),
        Command::Wgsl(args) => wgsl::run(&args),
        Command::Msl(args) => msl::run(&args),
        Command::Hlsl(args) => hlsl::run(&args),
        Command::Glsl(args) => glsl::run(&args),
        Command::Build(args) => args.run(),
        Command::As(args) => assemble::run(&args),
        Command::Dis(args) => disassemble::run(&args),
        Command::Reflect(args) => reflect::run(&args),
        Command::Cfg(args) => cfg::run(&args),
        Command::Shims(args) => shims::run(&args),
        Command::Explain(args) => explain::run(&args),
        Command::Completions(args) => manual::completions(&args, Cli::command()),
        Command::Man(args) => manual::man(&args, Cli::command()),
    }
}
