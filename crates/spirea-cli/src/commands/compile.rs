//! `spirea compile`.

use spirea::TargetEnv;

use crate::batch::{Batch, Compiler, GlslArgs, InputArgs, OutputArgs, OutputKind, Product, Reads, Writes};
use crate::status::{Fatal, Status};

#[derive(clap::Args)]
// glslang's `-V` takes the letter.
#[command(disable_version_flag = true)]
pub(crate) struct Args {
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    output: OutputArgs,
    /// vulkan1.0 to vulkan1.4, or spv1.0 to spv1.6 to choose the SPIR-V version itself [default: vulkan1.0]
    #[arg(long, alias = "target-spv", value_name = "ENV", value_parser = target_env)]
    target_env: Vec<TargetEnv>,
    /// Only preprocess, and write text
    #[arg(short = 'E', long)]
    preprocess: bool,
    /// Changes nothing: glslang needs -V, and glslc takes -c
    #[arg(short = 'V', visible_short_alias = 'c')]
    for_vulkan: bool,
    #[command(flatten)]
    glsl: GlslArgs,
}

pub(crate) fn run(args: &Args) -> Result<Status, Fatal> {
    // Scripts for glslang name both a Vulkan and a SPIR-V version, in either order.
    let env = args.target_env.iter().copied().max_by_key(|env| env.name().starts_with("spv"));
    let reads = Reads::Glsl(Compiler { args: &args.glsl, env: env.unwrap_or(TargetEnv::Vulkan1_0) });
    let (kind, extension) = if args.preprocess { (OutputKind::Text, "i") } else { (OutputKind::Binary, "spv") };
    let writes = Writes { args: &args.output, kind, extension, companion: None };
    Batch { args: &args.input, reads, writes: Some(writes) }.run_each(&|source| {
        let glsl = source.glsl()?;
        if args.preprocess {
            let output = spirea::glsl::preprocess(&glsl.text, &glsl.options)?;
            return Ok(Product { warnings: output.warnings, ..Product::of(output.text) });
        }
        let compilation = spirea::compile(&glsl.text, &glsl.options)?;
        Ok(Product { warnings: compilation.warnings, ..Product::of_words(&compilation.words) })
    })
}

/// Also takes glslc's `vulkan` and glslang's `spirv1.4`.
fn target_env(name: &str) -> Result<TargetEnv, &'static str> {
    let name = if name == "vulkan" { "vulkan1.0".to_owned() } else { name.replace("spirv", "spv") };
    let env = name.parse().ok().filter(|_| !name.starts_with("open"));
    env.ok_or("the choices are vulkan1.0 to vulkan1.4, vulkan1.1spv1.4, and spv1.0 to spv1.6")
}
