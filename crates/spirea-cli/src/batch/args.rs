//! The arguments that commands share.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use spirea::glsl::Stage;

use super::file_name::is_dash;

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
    /// Whether the outputs were sent to files.
    pub(crate) fn names_files(&self) -> bool {
        self.out_dir.is_some() || self.output.as_deref().is_some_and(|path| !is_dash(path))
    }
}

#[derive(clap::Args, Default)]
#[command(next_help_heading = "GLSL")]
pub(crate) struct GlslArgs {
    /// The stage, as frag or fragment, whatever the source and its name say [glslc: -fshader-stage=STAGE]
    #[arg(short = 'S', long)]
    pub(super) stage: Option<Stage>,
    /// Look for included files in DIR
    #[arg(short = 'I', long, value_name = "DIR")]
    pub(super) include_dir: Vec<PathBuf>,
    /// Define a macro; with no value, it is empty
    #[arg(short = 'D', long, value_name = "NAME[=VALUE]", value_parser = define)]
    pub(super) define: Vec<(String, String)>,
    /// Give `main` this name in the module
    #[arg(short, long, value_name = "NAME", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    pub(super) entry_point: Option<String>,
    /// Record the source and its lines in the module
    #[arg(short = 'g', long)]
    pub(super) debug_info: bool,
    /// Give a free binding to each resource that has none
    #[arg(long, alias = "amb")]
    pub(super) auto_map_bindings: bool,
    /// Give a free location to each input and output that has none
    #[arg(long, alias = "aml")]
    pub(super) auto_map_locations: bool,
    /// Compile for `spirea link`: export each function, and import those that have no body
    #[arg(long)]
    pub(super) library: bool,
    /// Write a Make rule that lists the files read for the one output [glslc: -MF FILE]
    #[arg(long, value_name = "FILE")]
    pub(super) depfile: Option<PathBuf>,
    /// Write such a rule beside each output, as OUTPUT.d [glslc: -MD]
    #[arg(long)]
    pub(super) depfiles: bool,
}

// The arguments of a command that reads modules, and so also GLSL.
#[derive(clap::Args)]
pub(crate) struct ModuleArgs {
    /// Search folders for GLSL, and take any text as GLSL
    #[arg(long, value_name = "KIND", value_parser = ["glsl"])]
    pub(super) from: Option<String>,
    #[command(flatten)]
    pub(super) glsl: GlslArgs,
}

fn define(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').unwrap_or((text, ""));
    let is_word = |word: &str| word.bytes().all(|c| c.is_ascii_alphanumeric() || c == b'_');
    match name.split('(').next() {
        Some(word) if is_word(word) && word.starts_with(|c: char| !c.is_ascii_digit()) => {
            Ok((name.into(), value.into()))
        }
        _ => Err("it must start with the name of a macro"),
    }
}
