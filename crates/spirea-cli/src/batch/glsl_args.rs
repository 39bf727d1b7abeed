//! The options for GLSL, which every command that reads it takes.

use std::path::PathBuf;

use clap::builder::{NonEmptyStringValueParser, PossibleValuesParser, TypedValueParser};
use spirea::glsl::{BindingShift, DebugSymbols, DefaultBlock, Options, ResourceKind, Stage, Warnings};
use spirea_files::includes::Headers;

use super::depfile::RuleArgs;
use super::wgsl::WgslInputArgs;

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "GLSL")]
pub(crate) struct GlslArgs {
    /// The stage, as frag or fragment, whatever the source and its name say [glslc: -fshader-stage=STAGE]
    #[arg(short = 'S', long)]
    pub(crate) stage: Option<Stage>,
    /// Look for included files in DIR
    #[arg(short = 'I', long, value_name = "DIR")]
    pub(crate) include_dir: Vec<PathBuf>,
    #[arg(skip)]
    pub(crate) headers: Headers,
    /// Define a macro; with no value, it is empty
    #[arg(short = 'D', long, value_name = "NAME[=VALUE]", value_parser = define)]
    pub(crate) define: Vec<(String, String)>,
    /// Undefine a macro, after every -D
    #[arg(short = 'U', long, value_name = "NAME", value_parser = macro_name)]
    pub(crate) undefine: Vec<String>,
    /// Read this line of GLSL after #version
    #[arg(short = 'P', long, value_name = "TEXT")]
    pub(crate) preamble: Vec<String>,
    /// Compile as this version, such as 450 or 310es, whatever #version says [glslc: -std=VERSION]
    #[arg(long, value_name = "VERSION")]
    pub(crate) std: Option<String>,
    /// Compile FILE into the same stage as each input
    #[arg(long, value_name = "FILE")]
    pub(crate) with: Vec<PathBuf>,
    /// Give `main` this name in the module
    #[arg(short, long, value_name = "NAME", value_parser = NonEmptyStringValueParser::new())]
    pub(crate) entry_point: Option<String>,
    /// Record the source and its lines in the module
    #[arg(short = 'g', long)]
    pub(crate) debug_info: bool,
    /// Describe types, scopes, variables and lines for a debugger, by default with the source [glslang: -gVS, -gV]
    #[arg(long, value_name = "KIND", value_parser = debug_symbols(), overrides_with = "debug_symbols")]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "with-source")]
    pub(crate) debug_symbols: Option<DebugSymbols>,
    /// Give no warnings about the GLSL or WGSL
    #[arg(short = 'w', long)]
    pub(crate) no_warnings: bool,
    /// Make each warning about the GLSL or WGSL an error [glslc: -Werror]
    #[arg(long)]
    pub(crate) deny_warnings: bool,
    /// Give a free binding to each resource that has none
    #[arg(long, alias = "amb")]
    pub(crate) auto_map_bindings: bool,
    /// Give a free location to each input and output that has none
    #[arg(long, alias = "aml")]
    pub(crate) auto_map_locations: bool,
    /// Add N to the bindings of a sampler, texture, combined-sampler, image, uniform-buffer, storage-buffer or
    /// acceleration-structure
    #[arg(long, value_name = "KIND[:SET]=N", value_parser = binding_shift)]
    pub(crate) shift_binding: Vec<BindingShift>,
    /// The set of each resource that names none [default: 0]
    #[arg(long, value_name = "SET")]
    pub(crate) default_set: Option<u32>,
    /// Gather OpenGL's loose uniforms in a block, and take gl_VertexID and gl_InstanceID
    #[arg(short = 'R', long)]
    pub(crate) relaxed: bool,
    /// Name and place the block of loose uniforms
    #[arg(long, value_name = "NAME:SET:BINDING", value_parser = default_block, requires = "relaxed")]
    pub(crate) default_block: Option<DefaultBlock>,
    /// Negate the Y of gl_Position [glslc: -finvert-y]
    #[arg(long)]
    pub(crate) invert_y: bool,
    /// Make min, max and clamp pass over a NaN [glslc: -fnan-clamp]
    #[arg(long)]
    pub(crate) nan_clamp: bool,
    /// Make discard end the invocation in SPIR-V 1.6 too
    #[arg(long, alias = "discard-is-terminate")]
    pub(crate) terminate_on_discard: bool,
    /// Compile for `spirea link`: export each function, and import those that have no body
    #[arg(long)]
    pub(crate) library: bool,
    /// Write a Make rule that lists the files read for the one output [glslc: -MF FILE]
    #[arg(long, value_name = "FILE")]
    pub(crate) depfile: Option<PathBuf>,
    /// Write such a rule beside each output, as OUTPUT.d [glslc: -MD]
    #[arg(long)]
    pub(crate) depfiles: bool,
    #[command(flatten)]
    pub(crate) rule: RuleArgs,
    #[command(flatten)]
    pub(crate) wgsl: WgslInputArgs,
}

impl GlslArgs {
    pub(super) fn warnings(&self) -> Warnings {
        match (self.no_warnings, self.deny_warnings) {
            (true, _) => Warnings::Hide,
            (_, true) => Warnings::Deny,
            _ => Warnings::Show,
        }
    }

    /// The options that are the same for every input.
    pub(super) fn options(&self) -> Options {
        let mut options = Options::default();
        options.defines.clone_from(&self.define);
        options.undefines.clone_from(&self.undefine);
        options.preamble = self.preamble.join("\n");
        options.version.clone_from(&self.std);
        if let Some(name) = &self.entry_point {
            options.entry_point.clone_from(name);
        }
        options.debug_info = self.debug_info;
        options.debug_symbols = self.debug_symbols.unwrap_or_default();
        options.warnings = self.warnings();
        options.auto_map_bindings = self.auto_map_bindings;
        options.auto_map_locations = self.auto_map_locations;
        options.binding_shifts.clone_from(&self.shift_binding);
        options.default_set = self.default_set.unwrap_or(0);
        options.relaxed = self.relaxed;
        options.default_block = self.default_block.clone().unwrap_or_default();
        options.invert_y = self.invert_y;
        options.nan_clamp = self.nan_clamp;
        options.terminate_on_discard = self.terminate_on_discard;
        options.library = self.library;
        options
    }
}

pub(crate) fn define(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').unwrap_or((text, ""));
    match name.split('(').next() {
        Some(word) if is_identifier(word) => Ok((name.into(), value.into())),
        _ => Err("it must start with the name of a macro"),
    }
}

pub(crate) fn macro_name(text: &str) -> Result<String, &'static str> {
    is_identifier(text).then(|| text.to_owned()).ok_or("it must be the name of a macro")
}

pub(crate) fn is_identifier(word: &str) -> bool {
    word.starts_with(|c: char| !c.is_ascii_digit()) && word.bytes().all(|c| c.is_ascii_alphanumeric() || c == b'_')
}

fn debug_symbols() -> impl TypedValueParser<Value = DebugSymbols> {
    PossibleValuesParser::new(["with-source", "without-source"])
        .map(|name| if name == "with-source" { DebugSymbols::WithSource } else { DebugSymbols::WithoutSource })
}

const RESOURCE_KINDS: [(&str, ResourceKind); 7] = [
    ("sampler", ResourceKind::Sampler),
    ("texture", ResourceKind::Texture),
    ("combined-sampler", ResourceKind::CombinedSampler),
    ("image", ResourceKind::Image),
    ("uniform-buffer", ResourceKind::UniformBuffer),
    ("storage-buffer", ResourceKind::StorageBuffer),
    ("acceleration-structure", ResourceKind::AccelerationStructure),
];

fn binding_shift(text: &str) -> Result<BindingShift, String> {
    let malformed = "expected a kind, perhaps a set, and a number, such as texture=16 or texture:1=16";
    let (resources, by) = text.split_once('=').ok_or(malformed)?;
    let (name, set) = resources.split_once(':').map_or((resources, None), |(name, set)| (name, Some(set)));
    let unknown = || format!("the kinds are {}", RESOURCE_KINDS.map(|row| row.0).join(", "));
    let kind = RESOURCE_KINDS.iter().find(|row| row.0 == name).ok_or_else(unknown)?.1;
    let mut shift = BindingShift::new(kind, by.parse().map_err(|_| malformed)?);
    shift.set = set.map(str::parse).transpose().map_err(|_| malformed)?;
    Ok(shift)
}

fn default_block(text: &str) -> Result<DefaultBlock, &'static str> {
    let malformed = "expected a name, a set and a binding, such as Globals:0:1";
    let [name, set, binding] = text.split(':').collect::<Vec<_>>()[..] else { return Err(malformed) };
    let mut block = DefaultBlock::default();
    block.name = Some(is_identifier(name).then(|| name.to_owned()).ok_or(malformed)?);
    block.set = Some(set.parse().map_err(|_| malformed)?);
    block.binding = Some(binding.parse().map_err(|_| malformed)?);
    Ok(block)
}
