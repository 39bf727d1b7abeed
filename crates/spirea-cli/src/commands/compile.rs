//! `spirea compile`.

use spirea::TargetEnv;
use spirea::glsl::WordList;

use super::form::{Compiled, Form};
use super::optimize::LevelArgs;
use crate::batch::{self, Batch, Compiler, GlslArgs, InputArgs, Language, OutputArgs, Reads};
use crate::status::{Fatal, Status};

#[derive(clap::Args)]
// glslang's `-V` takes the letter.
#[command(disable_version_flag = true)]
pub(crate) struct Args {
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    output: OutputArgs,
    /// vulkan1.0 to vulkan1.4, or spv1.0 to spv1.6 to choose the SPIR-V version itself [default: vulkan1.0, or for WGSL vulkan1.1]
    #[arg(long, alias = "target-spv", value_name = "ENV", value_parser = target_env)]
    target_env: Vec<TargetEnv>,
    /// Search folders for this language, and take any text to be in it
    #[arg(long, value_enum, value_name = "KIND", default_value_t = Language::Glsl)]
    from: Language,
    /// Only preprocess, and write text
    #[arg(short = 'E', long, group = "form")]
    preprocess: bool,
    /// Only write a Make rule that lists the files read
    #[arg(short = 'M', long, group = "form")]
    dependencies: bool,
    /// The form of the module [glslc: -mfmt=FORM]
    #[arg(long, value_enum, value_name = "FORM", group = "form")]
    emit: Option<Emit>,
    /// Write a C header that defines the module as an array of this name
    #[arg(long, alias = "vn", value_name = "NAME", value_parser = c_name, group = "form")]
    variable_name: Option<String>,
    /// Changes nothing: glslang needs -V, and glslc takes -c
    #[arg(short = 'V', visible_short_alias = 'c')]
    for_vulkan: bool,
    #[command(flatten)]
    level: LevelArgs,
    #[command(flatten)]
    glsl: GlslArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Emit {
    /// A binary module
    #[value(alias = "bin")]
    Binary,
    /// Assembly that `spirea as` reads
    Assembly,
    /// Hexadecimal words, with commas between
    #[value(alias = "num")]
    Numbers,
    /// The same in braces, to initialize an array
    C,
}

impl Args {
    fn form(&self) -> Form<'_> {
        match (self.emit, &self.variable_name) {
            _ if self.preprocess => Form::Preprocessed,
            _ if self.dependencies => Form::Dependencies,
            (_, Some(name)) => Form::Words(WordList::Array(name)),
            (None | Some(Emit::Binary), _) => Form::Binary,
            (Some(Emit::Assembly), _) => Form::Assembly,
            (Some(Emit::Numbers), _) => Form::Words(WordList::Numbers),
            (Some(Emit::C), _) => Form::Words(WordList::Initializer),
        }
    }
}

pub(crate) fn run(args: &Args) -> Result<Status, Fatal> {
    // Scripts for glslang name both a Vulkan and a SPIR-V version, in either order.
    let env = args.target_env.iter().copied().max_by_key(|env| env.name().starts_with("spv"));
    let wgsl_env = env.unwrap_or(TargetEnv::Vulkan1_1);
    let reads =
        Reads::source(args.from, Compiler { args: &args.glsl, env: env.unwrap_or(TargetEnv::Vulkan1_0), wgsl_env });
    let (form, optimizer) = (args.form(), args.level.options());
    Batch { args: &args.input, reads, writes: Some(form.writes(&args.output)) }.run_each(&|source| {
        if let Some(wgsl) = source.wgsl().filter(|_| !args.preprocess && !args.dependencies) {
            return form.of_compiled(Compiled::of_wgsl(wgsl, optimizer.as_ref())?);
        }
        let glsl = source.glsl()?;
        form.of_source(glsl, &args.glsl.rule, || Compiled::new(glsl, optimizer.as_ref()))
    })
}

fn c_name(name: &str) -> Result<String, &'static str> {
    batch::is_identifier(name).then(|| name.to_owned()).ok_or("it must be a name in C")
}

/// Also takes glslc's `vulkan` and glslang's `spirv1.4`.
fn target_env(name: &str) -> Result<TargetEnv, &'static str> {
    let name = if name == "vulkan" { "vulkan1.0".to_owned() } else { name.replace("spirv", "spv") };
    let env = name.parse().ok().filter(|_| !name.starts_with("open"));
    env.ok_or("the choices are vulkan1.0 to vulkan1.4, vulkan1.1spv1.4, and spv1.0 to spv1.6")
}
