//! The `spirea` command. Each subcommand says what to do with one input; `batch` does the rest.

#[allow(dead_code)]
mod batch;
mod commands;
mod status;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::commands::{explain, validate};

/// A SPIR-V toolchain
#[derive(Parser)]
#[command(name = "spirea", version, propagate_version = true, args_override_self = true, after_help = status::HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Validate modules
    Val(validate::Args),
    /// Explain a diagnostic's code, or list them all
    Explain(explain::Args),
}

fn main() -> ExitCode {
    let result = match Cli::parse().command {
        Command::Val(args) => validate::run(&args),
        Command::Explain(args) => explain::run(&args),
    };
    result.unwrap_or_else(status::Fatal::report).into()
}
