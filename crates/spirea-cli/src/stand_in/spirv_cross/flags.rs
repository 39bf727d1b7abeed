//! The command line of `spirv-cross`.

use std::path::PathBuf;

use spirea::{hlsl, msl};

use crate::stand_in::flags::{Flag, Problem, Table, idle, option, refused, switch};

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Language {
    #[default]
    Glsl,
    Hlsl,
    Msl,
}

#[derive(Default)]
pub(super) struct Settings {
    pub inputs: Vec<PathBuf>,
    pub output: Option<PathBuf>,
    pub language: Language,
    pub entry_point: Option<String>,
    pub stage: Option<String>,
    /// Each has the old name, the new one and the stage.
    pub renames: Vec<[String; 3]>,
    pub fixes_depth: bool,
    pub flips_y: bool,
    pub glsl_version: Option<u32>,
    pub is_es: Option<bool>,
    pub is_vulkan: bool,
    pub has_push_constant_block: bool,
    pub drops_unused: bool,
    pub shader_model: Option<hlsl::ShaderModel>,
    pub msl_version: Option<msl::Version>,
    pub is_ios: bool,
    pub fetches_framebuffer: bool,
    pub keeps_bindings: bool,
    pub asks_help: bool,
    pub asks_version: bool,
}

const OWN_REFLECTION: &str =
    "`spirea reflect` describes a module, and `--reflect` of `spirea msl`, `hlsl` or `glsl` a translation";
const NO_COUNTERPART: &str = "spirea has no such option; `spirea msl`, `hlsl` and `glsl` list theirs under --help";

const FLAGS: &[Flag<Settings>] = &[
    option("--output <file>", |it, values| values.next().map(|file| it.output = Some(file))),
    switch("--msl, --metal", |it| it.language = Language::Msl),
    switch("--hlsl", |it| it.language = Language::Hlsl),
    switch("--vulkan-semantics, -V", |it| it.is_vulkan = true),
    option("--entry <name>", |it, values| values.text().map(|name| it.entry_point = Some(name))),
    option("--stage <stage>", |it, values| values.text().map(|stage| it.stage = Some(stage))),
    option("--rename-entry-point <old> <new> <stage>", |it, values| {
        it.renames.push([values.text()?, values.text()?, values.text()?]);
        Ok(())
    }),
    switch("--fixup-clipspace", |it| it.fixes_depth = true),
    switch("--flip-vert-y", |it| it.flips_y = true),
    switch("--remove-unused-variables", |it| it.drops_unused = true),
    option("--version <number>", |it, values| values.number().map(|number| it.glsl_version = Some(number))),
    switch("--es", |it| it.is_es = Some(true)),
    switch("--no-es", |it| it.is_es = Some(false)),
    switch("--glsl-emit-push-constant-as-ubo", |it| it.has_push_constant_block = true),
    option("--shader-model <number>", |it, values| {
        shader_model(values.number()?).map(|model| it.shader_model = Some(model))
    }),
    option("--msl-version <MMmmpp>", |it, values| {
        msl_version(values.number()?).map(|version| it.msl_version = Some(version))
    }),
    switch("--msl-ios", |it| it.is_ios = true),
    switch("--msl-framebuffer-fetch", |it| it.fetches_framebuffer = true),
    switch("--msl-decoration-binding", |it| it.keeps_bindings = true),
    switch("--help, -h", |it| it.asks_help = true),
    switch("--revision", |it| it.asks_version = true),
    // These change only how the code is spelt, or ask for what spirea does anyway.
    idle("--force-temporary, --relax-nan-checks, --iterations <count>, --msl-texture-buffer-native"),
    idle("--msl-force-native-arrays, --msl-ios-use-simdgroup-functions, --hlsl-enable-16bit-types"),
    refused("--reflect, --dump-resources", OWN_REFLECTION),
    refused("--cpp, --cpp-interface-name", "spirea writes no C++"),
    refused("--emit-line-directives", "`--source-map` of `spirea msl`, `hlsl` or `glsl` leads to the source's lines"),
    refused("--msl-argument-buffers", "spirea lays argument buffers out in its own way; see `spirea msl --help`"),
    refused("--msl-<what>, --hlsl-<what>, --glsl-<what>, --vulkan-glsl-<what>, --set-hlsl-<what>", NO_COUNTERPART),
    refused("--flatten-<what>, --pls-<what>, --remap<what>, --remap, --mask-stage-output-<what>", NO_COUNTERPART),
    refused("--rename-interface-variable, --force-<what>, --extension, --separate-shader-objects", NO_COUNTERPART),
    refused("--combined-samplers-inherit-bindings, --no-<what>, --disable-<what>", NO_COUNTERPART),
];

pub(super) const TABLE: Table<Settings> = Table {
    usage: "spirv-cross <input> [--output <file>] [options]",
    flags: FLAGS,
    ignores_case: false,
    input: |it, path| it.inputs.push(path.into()),
};

/// 51 is model 5.1.
fn shader_model(number: u32) -> Result<hlsl::ShaderModel, Problem> {
    format!("{}.{}", number / 10, number % 10).parse().map_err(|error: spirea::ParseError| error.to_string())
}

/// 20300 is version 2.3. What is written for 3.1 serves any later one.
fn msl_version(number: u32) -> Result<msl::Version, Problem> {
    let number = number.min(30100);
    format!("{}.{}", number / 10_000, number / 100 % 100).parse().map_err(|error: spirea::ParseError| error.to_string())
}
