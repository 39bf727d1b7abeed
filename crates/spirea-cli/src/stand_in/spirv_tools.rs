//! Under the name `spirv-val`, `spirv-as` or `spirv-dis`, the binary keeps that tool's conventions.

use std::ffi::OsString;

use clap::builder::{ArgPredicate, Resettable};
use clap::{Arg, ArgAction, Args, Command};
use spirea::TargetEnv;

use super::family::{print_version, without_boolean};
use crate::commands::{assemble, disassemble, validate};
use crate::status::{Fatal, Status};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SpirvTool {
    Val,
    As,
    Dis,
}

impl SpirvTool {
    fn name(self) -> &'static str {
        match self {
            Self::Val => "spirv-val",
            Self::As => "spirv-as",
            Self::Dis => "spirv-dis",
        }
    }

    pub(super) fn run(self, arguments: Vec<OsString>) -> Result<u8, Fatal> {
        let arguments = [self.name().into()].into_iter().chain(arguments);
        let result = match self {
            Self::Val => self.run_with(arguments, |mut args: validate::Args| {
                args.input.is_exact = true;
                validate::run(&args)
            }),
            Self::As => self.run_with(arguments, |mut args: assemble::Args| {
                args.input.is_exact = true;
                assemble::run(&args)
            }),
            Self::Dis => self.run_with(arguments, |mut args: disassemble::Args| {
                args.input.is_exact = true;
                args.color &= !args.output.names_files();
                disassemble::run(&args)
            }),
        };
        // The two that convert exit with their library's code for bad text or a bad binary, which is negative.
        Ok(match (self, result?) {
            (_, Status::Ok) => 0,
            (Self::As, Status::Invalid) => 251,
            (Self::Dis, Status::Invalid) => 252,
            _ => 1,
        })
    }

    fn run_with<A: Args>(
        self,
        arguments: impl Iterator<Item = OsString>,
        run: impl FnOnce(A) -> Result<Status, Fatal>,
    ) -> Result<Status, Fatal> {
        let args =
            self.command::<A>().try_get_matches_from(arguments.filter_map(without_boolean)).and_then(|matches| {
                if matches.get_flag("version") { Ok(None) } else { A::from_arg_matches(&matches).map(Some) }
            });
        match args {
            Ok(Some(args)) => run(args),
            Ok(None) => print_version(&self.targets()).map(|()| Status::Ok),
            Err(help_or_error) => {
                let _ = help_or_error.print();
                Ok(if help_or_error.use_stderr() { Status::Error } else { Status::Ok })
            }
        }
    }

    fn command<A: Args>(self) -> Command {
        let version = Arg::new("version").long("version").action(ArgAction::SetTrue).help("Print version");
        let command = A::augment_args(Command::new(self.name()).args_override_self(true).arg(version));
        let command = command.about(format!("spirea, acting as {}", self.name()));
        let command = command.mut_arg("inputs", |inputs| inputs.required(false).default_value("-"));
        if self != Self::As {
            return command;
        }
        let unless_in_folder =
            |output: Arg| output.default_value_if("out_dir", ArgPredicate::IsPresent, Resettable::Reset);
        command.mut_arg("output", |output| unless_in_folder(output.default_value("out.spv")))
    }

    fn targets(self) -> String {
        match self {
            Self::Val => {
                TargetEnv::ALL.iter().fold("Targets:\n".to_owned(), |text, env| text + "  " + env.name() + "\n")
            }
            Self::As | Self::Dis => "Target: SPIR-V 1.6\n".to_owned(),
        }
    }
}
