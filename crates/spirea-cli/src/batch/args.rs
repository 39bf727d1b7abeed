//! The arguments that commands share.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use super::brief::Brief;
use super::file_name::is_dash;
use super::glsl_args::GlslArgs;

// The arguments that every command with inputs takes.
#[derive(clap::Args)]
pub(crate) struct InputArgs {
    /// Files, folders to search, or - for standard input
    #[arg(value_name = "INPUT", required = true)]
    pub(super) inputs: Vec<PathBuf>,
    /// How to report
    #[arg(long, value_enum, default_value_t = Format::Human)]
    pub(crate) format: Format,
    /// The number of threads [default: all cores]
    #[arg(short, long, value_name = "N")]
    pub(super) jobs: Option<NonZeroUsize>,
    /// Whether each input is of the command's own kind, whatever it looks like, as for SPIRV-Tools.
    #[arg(skip)]
    pub(crate) is_exact: bool,
    /// Whether the output may take the place of an input.
    #[arg(skip)]
    pub(crate) may_be_replaced: bool,
    /// The form of diagnostics, where it is that of another tool.
    #[arg(skip)]
    pub(super) brief: Option<Brief>,
}

impl InputArgs {
    /// For inputs that come from elsewhere.
    pub(super) fn reporting(format: Format) -> Self {
        Self { inputs: Vec::new(), format, jobs: None, is_exact: false, may_be_replaced: false, brief: None }
    }

    /// The inputs of a command line that was written for another tool.
    pub(crate) fn brief(inputs: Vec<PathBuf>, brief: Brief) -> Self {
        Self { inputs, brief: Some(brief), ..Self::reporting(Format::Human) }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    /// Diagnostics for a person, on standard error
    Human,
    /// One line of JSON for each input, on standard output
    Json,
}

// The arguments of a command that has an output.
#[derive(clap::Args)]
pub(crate) struct OutputArgs {
    /// Write the one output to FILE, or to standard output for -
    #[arg(short, long, value_name = "FILE")]
    pub(super) output: Option<PathBuf>,
    /// Write the outputs under DIR, mirroring the folders searched
    #[arg(long, value_name = "DIR", conflicts_with = "output")]
    pub(super) out_dir: Option<PathBuf>,
}

impl OutputArgs {
    /// As `-o` gives them.
    pub(crate) fn to(output: Option<PathBuf>) -> Self {
        Self { output, out_dir: None }
    }

    /// Whether the outputs were sent to files.
    pub(crate) fn names_files(&self) -> bool {
        self.out_dir.is_some() || self.output.as_deref().is_some_and(|path| !is_dash(path))
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum Language {
    Glsl,
    Wgsl,
}

// The arguments of a command that reads modules, and so also GLSL and WGSL.
#[derive(clap::Args)]
pub(crate) struct ModuleArgs {
    /// Search folders for this language, and take any text to be in it
    #[arg(long, value_enum, value_name = "KIND")]
    pub(super) from: Option<Language>,
    #[command(flatten)]
    pub(super) glsl: GlslArgs,
}
