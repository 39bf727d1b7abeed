//! What a command asks of a batch: what it reads and what it writes.

use spirea::TargetEnv;

use super::args::{InputArgs, Language, ModuleArgs, OutputArgs};
use super::glsl_args::GlslArgs;

/// What a command writes for each input.
#[derive(Clone, Copy)]
pub(crate) struct Writes<'a> {
    pub(crate) args: &'a OutputArgs,
    pub(crate) kind: OutputKind,
    pub(crate) extension: &'static str,
    /// The extension of a second file, which goes beside the output.
    pub(crate) companion: Option<&'static str>,
    /// Whether a source map goes beside the output.
    pub(crate) maps: bool,
    /// If an output has room for only one entry point, the names of those that are chosen.
    pub(crate) splits: Option<&'a [String]>,
}

/// Decides where an output goes when no option says.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum OutputKind {
    /// Beside its input.
    Binary,
    /// A module that all the inputs make together. It counts as the output of the first.
    Joint,
    /// To standard output, which has room for one.
    Text,
    /// To standard output, one after another.
    Report,
}

/// The kind of input that a command takes from folders, and takes text of no clear kind to be.
#[derive(Clone, Copy)]
pub(crate) enum Reads<'a> {
    Assembly,
    Modules(Compiler<'a>),
    Glsl(Compiler<'a>),
    Wgsl(Compiler<'a>),
}

impl<'a> Reads<'a> {
    pub(crate) fn source(language: Language, compiler: Compiler<'a>) -> Self {
        match language {
            Language::Glsl => Self::Glsl(compiler),
            Language::Wgsl => Self::Wgsl(compiler),
        }
    }

    pub(super) fn compiler(self) -> Option<Compiler<'a>> {
        match self {
            Self::Assembly => None,
            Self::Modules(compiler) | Self::Glsl(compiler) | Self::Wgsl(compiler) => Some(compiler),
        }
    }
}

/// A command's inputs and outputs.
pub(crate) struct Batch<'a> {
    pub(crate) args: &'a InputArgs,
    pub(crate) reads: Reads<'a>,
    pub(crate) writes: Option<Writes<'a>>,
}

impl ModuleArgs {
    /// `env` is `--target-env`.
    pub(crate) fn reads(&self, env: Option<TargetEnv>) -> Reads<'_> {
        // For Vulkan 1.3, WGSL's workgroup memory is zeroed by an initializer, which each target lowers in its own way.
        let wgsl_env = env.unwrap_or(TargetEnv::Vulkan1_3);
        let compiler = Compiler { args: &self.glsl, env: env.unwrap_or(TargetEnv::Vulkan1_2), wgsl_env };
        self.from.map_or(Reads::Modules(compiler), |language| Reads::source(language, compiler))
    }
}

/// How a command compiles GLSL and WGSL.
#[derive(Clone, Copy)]
pub(crate) struct Compiler<'a> {
    pub(crate) args: &'a GlslArgs,
    pub(crate) env: TargetEnv,
    pub(crate) wgsl_env: TargetEnv,
}

impl<'a> Compiler<'a> {
    /// For one environment, whatever the language.
    pub(crate) fn new(args: &'a GlslArgs, env: TargetEnv) -> Self {
        Self { args, env, wgsl_env: env }
    }
}
