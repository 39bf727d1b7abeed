//! Acts as `spirv-cross`.

mod flags;
mod slots;

use std::ffi::OsString;

use spirea::tool::{self, Declarations};
use spirea::{Module, ReflectOptions, TargetEnv, Translation, ValidateOptions, glsl, hlsl, msl};

use self::flags::{Language, Settings, TABLE};
use crate::batch::{
    Batch, Brief, Compiler, Failure, GlslArgs, InputArgs, OutputArgs, OutputKind, Product, Reads, Source, Writes,
};
use crate::status::{self, Fatal, Status};

pub(super) fn run(arguments: Vec<OsString>) -> Result<u8, Fatal> {
    let mut settings = Settings::default();
    TABLE.read(&mut settings, arguments)?;
    if settings.asks_help {
        return TABLE.print_help().map(|()| 0);
    } else if settings.asks_version {
        let text = format!("spirv-cross command line, by spirea {}\n", env!("CARGO_PKG_VERSION"));
        return status::print(text.as_bytes()).map(|()| 0);
    } else if settings.inputs.len() != 1 || settings.inputs[0].is_dir() {
        return Err(Fatal("give one module, or `-` for standard input".to_owned()));
    } else if settings.language == Language::Hlsl && settings.shader_model.is_none() {
        return Err(Fatal(
            "the default shader model, 3.0, is not supported; give `--shader-model 50` or above".to_owned(),
        ));
    }
    let mut args = InputArgs::brief(settings.inputs.clone(), Brief::default());
    args.is_exact = true;
    let extension = match settings.language {
        Language::Glsl => "glsl",
        Language::Hlsl => "hlsl",
        Language::Msl => "metal",
    };
    let output = OutputArgs::to(settings.output.clone());
    let writes =
        Writes { args: &output, kind: OutputKind::Text, extension, companion: None, maps: false, splits: None };
    let glsl = GlslArgs::default();
    let reads = Reads::Modules(Compiler::new(&glsl, TargetEnv::Vulkan1_0));
    let status = Batch { args: &args, reads, writes: Some(writes) }.run_each(&|source| translate(source, &settings))?;
    Ok(u8::from(status != Status::Ok))
}

fn translate(source: &Source, settings: &Settings) -> Result<Product, Failure> {
    let module = chosen_entry_point(source, settings)?;
    let (declarations, reflection) =
        (tool::declarations(&module)?, spirea::reflect(&module, &ReflectOptions::default())?);
    Ok(match settings.language {
        Language::Glsl => {
            let has_push_constants = reflection.push_constants.iter().any(|it| !it.entry_points.is_empty());
            if has_push_constants && !settings.is_vulkan && !settings.has_push_constant_block {
                let help = "give --glsl-emit-push-constant-as-ubo, and bind a uniform buffer";
                return Err(Failure::unsupported("push constants as plain uniforms are not supported", help));
            }
            let mut options = glsl::OutputOptions::default();
            options.version = glsl_version(settings, &declarations)?;
            // In GLSL it is a viewport of negative height that takes a negation.
            options.flip_y = !settings.flips_y;
            options.remap_depth = settings.fixes_depth;
            options.drop_unused = settings.drops_unused;
            options.flip_point_coord = false;
            options.suffix_vertex_uniforms = false;
            options.subgroups = true;
            options.slots = slots::by_binding(&reflection);
            product(spirea::to_glsl(&module, &options)?)
        }
        Language::Hlsl => {
            let mut options = hlsl::Options::default();
            options.shader_model = settings.shader_model.unwrap_or_default();
            options.flip_y = settings.flips_y;
            options.depth_from_opengl = settings.fixes_depth;
            options.drop_unused = settings.drops_unused;
            options.zero_bases = true;
            product(spirea::to_hlsl(&module, &options)?)
        }
        Language::Msl => {
            let mut options = msl::Options::default();
            options.version = settings.msl_version.unwrap_or(msl::Version::V2_3);
            options.platform = if settings.is_ios { msl::Platform::Ios } else { msl::Platform::MacOs };
            options.flip_y = settings.flips_y;
            options.depth_from_opengl = settings.fixes_depth;
            options.drop_unused = true;
            options.framebuffer_fetch = settings.fetches_framebuffer;
            options.slots = slots::in_metal(&reflection, &declarations, settings.keeps_bindings);
            options.reflect = true;
            let translation = spirea::to_msl(&module, &options)?;
            if let Some(needed) = translation.reflection.iter().flat_map(|it| &it.draw_parameters).next() {
                let message = format!("`{}` needs a buffer that such a host does not bind", needed.name);
                return Err(Failure::unsupported(&message, "use `spirea msl --reflect`, which describes the buffer"));
            }
            product(translation)
        }
    })
}

fn product<R>(translation: Translation<R>) -> Product {
    Product { warnings: translation.warnings, ..Product::of(translation.text) }
}

/// The input with only its first entry point that has the name and the stage that are asked for.
fn chosen_entry_point(source: &Source, settings: &Settings) -> Result<Module, Failure> {
    let rules = ValidateOptions::permissive_vulkan();
    let module = tool::module(source.module(None), &rules)?;
    let mut all = tool::entry_points((&module).into());
    for [old, new, stage] in &settings.renames {
        all.iter_mut().filter(|it| it.0 == *old && it.1 == stage).for_each(|it| it.0.clone_from(new));
    }
    let fits = |wanted: &Option<String>, found: &str| wanted.as_ref().is_none_or(|wanted| wanted == found);
    let index = all.iter().position(|(name, stage)| fits(&settings.entry_point, name) && fits(&settings.stage, stage));
    let help = "`spirea reflect` lists the entry points; vertex, fragment and compute ones are translated";
    let index = index.ok_or_else(|| Failure::unsupported("the module has no such entry point", help))?;
    let is_renamed = settings.renames.iter().any(|it| it[1] == all[index].0);
    let name = if settings.language == Language::Hlsl && !is_renamed { "main" } else { &all[index].0 };
    Ok(tool::with_entry_point(&module, index, Some(name), &rules)?)
}

fn glsl_version(settings: &Settings, declarations: &Declarations) -> Result<glsl::Version, Failure> {
    let (number, is_es) = declarations.glsl_version.unwrap_or((450, false));
    let suffix = if settings.is_es.unwrap_or(is_es) { "es" } else { "" };
    let name = if settings.is_vulkan {
        "vulkan".to_owned()
    } else {
        format!("{}{suffix}", settings.glsl_version.unwrap_or(number))
    };
    name.parse().map_err(|error: spirea::ParseError| {
        Failure::unsupported(&error.to_string(), "choose one with --version and --es")
    })
}
