//! The `spirea` command. Each subcommand says what to do with one input; `batch` does the rest.

mod batch;
mod commands;
mod status;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::commands::{assemble, compile, disassemble, explain, reflect, validate, wgsl};

/// A SPIR-V toolchain
#[derive(Parser)]
#[command(name = "spirea", version, propagate_version = true, args_override_self = true, after_help = status::HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Compile Vulkan GLSL to modules
    Compile(compile::Args),
    /// Validate modules
    Val(validate::Args),
    /// Translate modules to WGSL
    Wgsl(Box<wgsl::Args>),
    /// Assemble text into modules
    As(assemble::Args),
    /// Disassemble modules
    Dis(disassemble::Args),
    /// Describe the entry points, resources and layouts of modules
    Reflect(reflect::Args),
    /// Explain a diagnostic's code, or list them all
    Explain(explain::Args),
}

fn main() -> ExitCode {
    let result = match Cli::parse_from(batch::respelled(std::env::args_os())).command {
        Command::Compile(args) => compile::run(&args),
        Command::Val(args) => validate::run(&args),
        Command::Wgsl(args) => wgsl::run(&args),
        Command::As(args) => assemble::run(&args),
        Command::Dis(args) => disassemble::run(&args),
        Command::Reflect(args) => reflect::run(&args),
        Command::Explain(args) => explain::run(&args),
    };
    result.unwrap_or_else(status::Fatal::report).into()
}
