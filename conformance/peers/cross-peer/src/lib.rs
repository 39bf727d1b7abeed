//! SPIRV-Cross with the options under which it translates the most, for the scorer's program and for the benchmark.

use std::error::Error;
use std::ffi::{CStr, c_char};
use std::{hint, panic, slice};

use spirv_cross2::compile::{glsl, glsl::GlslVersion, hlsl, hlsl::HlslShaderModel, msl};
use spirv_cross2::targets::{Glsl, Hlsl, Msl};
use spirv_cross2::{Compiler, Module, reflect::ResourceType, spirv::Decoration};

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;
pub type Backend = fn(Module) -> Result<String>;

/// Each with its name and its extension.
pub const BACKENDS: [(&str, &str, Backend); 8] = [
    ("msl", "metal", to_msl),
    ("hlsl", "hlsl", |module| to_hlsl(module, HlslShaderModel::ShaderModel6_6)),
    ("hlsl51", "hlsl", |module| to_hlsl(module, HlslShaderModel::ShaderModel5_1)),
    ("glsl", "glsl", |module| to_glsl(module, GlslVersion::Glsl450, false)),
    ("glsl330", "glsl", |module| to_glsl(module, GlslVersion::Glsl330, false)),
    ("essl", "glsl", |module| to_glsl(module, GlslVersion::Glsl310Es, false)),
    ("essl300", "glsl", |module| to_glsl(module, GlslVersion::Glsl300Es, false)),
    ("vulkan-glsl", "glsl", |module| to_glsl(module, GlslVersion::Glsl460, true)),
];

fn to_msl(module: Module) -> Result<String> {
    let compiler = Compiler::<Msl>::new(module)?;
    let mut options = msl::CompilerOptions::default();
    options.version = msl::MslVersion::new(3, 0, 0);
    // Metal has neither sets nor push constants, so binding numbers can be kept only where the module uses neither.
    options.enable_decoration_binding =
        compiler.shader_resources()?.resources_for_type(ResourceType::PushConstant)?.len() == 0;
    for variable in compiler.active_interface_variables()?.to_handles() {
        let set = compiler.decoration(variable, Decoration::DescriptorSet)?.and_then(|value| value.as_literal());
        options.enable_decoration_binding &= set.unwrap_or(0) == 0;
    }
    options.texture_buffer_native = true;
    Ok(compiler.compile(&options)?.to_string())
}

fn to_hlsl(module: Module, model: HlslShaderModel) -> Result<String> {
    let mut options = hlsl::CompilerOptions::default();
    options.shader_model = model;
    // Direct3D has no point size: drop it instead of refusing the module.
    options.point_size_compat = true;
    options.point_coord_compat = true;
    let mut compiler = Compiler::<Hlsl>::new(module)?;
    compiler.remap_num_workgroups_builtin();
    Ok(compiler.compile(&options)?.to_string())
}

fn to_glsl(module: Module, version: GlslVersion, vulkan: bool) -> Result<String> {
    let mut options = glsl::CompilerOptions::default();
    options.version = version;
    options.vulkan_semantics = vulkan;
    options.es_default_float_precision_highp = true;
    options.es_default_int_precision_highp = true;
    let mut compiler = Compiler::<Glsl>::new(module)?;
    if !vulkan {
        // OpenGL has no separate textures and samplers.
        let proof = compiler.create_dummy_sampler_for_combined_images()?;
        compiler.build_combined_image_samplers(proof)?;
    }
    Ok(compiler.compile(&options)?.to_string())
}

/// Whether the back end of that name translates the module.
///
/// # Safety
/// `language` is a C string, and `words` leads to `count` of them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cross_translate(language: *const c_char, words: *const u32, count: usize) -> bool {
    // SAFETY: the caller says so.
    let (language, words) = unsafe { (CStr::from_ptr(language), slice::from_raw_parts(words, count)) };
    let Some((.., backend)) = BACKENDS.into_iter().find(|it| it.0.as_bytes() == language.to_bytes()) else {
        return false;
    };
    panic::catch_unwind(|| hint::black_box(backend(Module::from_words(words))).is_ok()).unwrap_or(false)
}
