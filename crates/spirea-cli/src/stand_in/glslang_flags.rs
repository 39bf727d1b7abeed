//! The command line of `glslang`.

use std::path::PathBuf;

use spirea::glsl::ResourceKind::{
    AccelerationStructure, CombinedSampler, Image, Sampler, StorageBuffer, Texture, UniformBuffer,
};
use spirea::glsl::{DebugSymbols, DefaultBlock, Stage};
use spirea::opt::Level;
use spirea::{Style, TargetEnv};

use super::compiler::{self, Compiler, NO_COMBINING, NO_HLSL, NO_HLSL_OFFSETS, NO_LIMITS, NO_OPENGL};
use super::flags::{Flag, Problem, Table, Values, idle, option, refused, switch};
use crate::batch;

const VERSIONS: [&str; 12] = ["140", "150", "330", "400", "410", "420", "430", "440", "450", "460", "310es", "320es"];

#[derive(Default)]
pub(super) struct Settings {
    pub(super) compiler: Compiler,
    pub(super) inputs: Vec<PathBuf>,
    pub(super) reads_stdin: bool,
    pub(super) stage: Option<Stage>,
    pub(super) output: Option<PathBuf>,
    pub(super) preprocesses: bool,
    pub(super) writes_numbers: bool,
    /// Without it, glslang ignores `-e` for GLSL.
    pub(super) names_source_entry_point: bool,
    pub(super) variable_name: Option<String>,
    /// The ways to print each module, besides writing it.
    pub(super) listings: Vec<Style>,
    /// The set of the resources that name none, in one stage or in all.
    pub(super) default_sets: Vec<(Option<Stage>, u32)>,
    pub(super) asks_help: bool,
    pub(super) asks_version: bool,
    pub(super) asks_bare_version: bool,
}

pub(super) const TABLE: Table<Settings> = Table {
    usage: "glslang [option]... [file]...",
    flags: FLAGS,
    ignores_case: true,
    input: |it, path| it.inputs.push(path.into()),
};

const FLAGS: &[Flag<Settings>] = &[
    switch("-V, -V100", Settings::for_vulkan),
    option("--client <vulkan100>", |it, values| {
        it.for_vulkan();
        values.with(|name| if name == "vulkan100" { Ok(()) } else { Err(NO_OPENGL) })
    }),
    option("--target-env <env>", |it, values| {
        let name = values.text()?;
        match name.starts_with("spirv") {
            true => it.compiler.spirv = Some(compiler::target(&name, "spv")?),
            false => it.compiler.vulkan = Some(compiler::target(&name, "vulkan")?),
        }
        Ok(())
    }),
    option("-o <file>", |it, values| values.next().map(|file| it.output = Some(file))),
    switch("-x", |it| it.writes_numbers = true),
    option("--vn <name>, --variable-name <name>", |it, values| {
        // Builds write a name of C++ here, or a placeholder to replace, so it is as free as in glslang.
        values.text().map(|name| it.variable_name = Some(name))
    }),
    switch("-H", |it| {
        it.for_vulkan();
        it.listings.push(Style::Glslang);
    }),
    switch("--spirv-dis", |it| it.listings.push(Style::Standard)),
    switch("-E", |it| it.preprocesses = true),
    switch("--stdin", |it| it.reads_stdin = true),
    option("-S <stage>", |it, values| values.with(str::parse).map(|stage| it.stage = Some(stage))),
    option("-D<name[=value]>, --D <name[=value]>, --define-macro <name[=value]>", |it, values| {
        it.compiler.define(values)
    }),
    option("-U<name>, --U <name>, --undef-macro <name>", |it, values| {
        values.with(batch::macro_name).map(|name| it.compiler.glsl.undefine.push(name))
    }),
    option("-P<text>, --P <text>, --preamble-text <text>", |it, values| {
        values.text().map(|text| it.compiler.glsl.preamble.push(text))
    }),
    option("-I<dir>", |it, values| values.next().map(|dir| it.compiler.glsl.include_dir.push(dir))),
    option("--glsl-version <version>", |it, values| {
        let version = Some(values.text()?).filter(|version| VERSIONS.contains(&version.as_str()));
        it.compiler.glsl.std = Some(version.ok_or_else(|| format!("Vulkan's versions are {}", VERSIONS.join(", ")))?);
        Ok(())
    }),
    option("-e <name>, --entry-point <name>", |it, values| {
        values.text().map(|name| it.compiler.glsl.entry_point = Some(name))
    }),
    option("--sep <main>, --source-entrypoint <main>", |it, values| {
        it.names_source_entry_point = true;
        values.with(|name| if name == "main" { Ok(()) } else { Err("the entry point of GLSL is always `main`") })
    }),
    switch("-g", |it| it.compiler.debug(true, None)),
    switch("-g0", |it| it.compiler.strips_debug = true),
    switch("-gV", |it| it.compiler.debug(false, Some(DebugSymbols::WithoutSource))),
    switch("-gVS", |it| it.compiler.debug(false, Some(DebugSymbols::WithSource))),
    switch("-O", |it| it.compiler.level = Some(Level::Speed)),
    switch("-Os", |it| it.compiler.level = Some(Level::Size)),
    switch("-Od", |it| it.compiler.level = None),
    switch("--no-link", |it| it.compiler.glsl.library = true),
    switch("-R", |it| it.compiler.glsl.relaxed = true),
    option("--sdub <name> <set> <binding>, --set-default-uniform-block <name> <set> <binding>", |it, values| {
        let mut block = DefaultBlock::default();
        block.name = Some(values.text()?);
        block.set = Some(values.number()?);
        block.binding = Some(values.number()?);
        it.compiler.glsl.default_block = Some(block);
        Ok(())
    }),
    switch("--amb, --auto-map-binding, --auto-map-bindings", |it| it.compiler.glsl.auto_map_bindings = true),
    switch("--aml, --auto-map-locations", |it| it.compiler.glsl.auto_map_locations = true),
    option("--sib [stage] <n> [set]..., --shift-image-binding, --shift-image-bindings", |it, values| {
        it.compiler.shift(Image, true, values)
    }),
    option("--ssb [stage] <n> [set]..., --shift-sampler-binding, --shift-sampler-bindings", |it, values| {
        it.compiler.shift(Sampler, true, values)
    }),
    option("--sbb [stage] <n> [set]..., --shift-ssbo-binding, --shift-ssbo-bindings", |it, values| {
        it.compiler.shift(StorageBuffer, true, values)
    }),
    option("--stb [stage] <n> [set]..., --shift-texture-binding, --shift-texture-bindings", |it, values| {
        it.compiler.shift(Texture, true, values)
    }),
    option("--sub [stage] <n> [set]..., --shift-ubo-binding, --shift-ubo-bindings", |it, values| {
        it.compiler.shift(UniformBuffer, true, values)
    }),
    option("--scb [stage] <n> [set]..., --shift-cbuffer-binding, --shift-cbuffer-bindings", |it, values| {
        it.compiler.shift(UniformBuffer, true, values)
    }),
    option(
        "--scsb [stage] <n> [set]..., --shift-combined-sampler-binding, --shift-combined-sampler-bindings",
        |it, values| it.compiler.shift(CombinedSampler, true, values),
    ),
    option("--sab [stage] <n> [set]..., --shift-as-binding, --shift-as-bindings", |it, values| {
        it.compiler.shift(AccelerationStructure, true, values)
    }),
    // Only HLSL has this kind of resource, so the shift is read and dropped.
    option("--suavb [stage] <n> [set]..., --shift-uav-binding, --shift-uav-bindings", |_, values| {
        Compiler::default().shift(Image, true, values)
    }),
    option("--rsb [stage] <set>, --resource-set-binding, --resource-set-bindings", Settings::resource_set),
    switch("--invert-y, --iy", |it| it.compiler.glsl.invert_y = true),
    switch("--nan-clamp", |it| it.compiler.glsl.nan_clamp = true),
    switch("--discard-is-terminate", |it| it.compiler.glsl.terminate_on_discard = true),
    option("--depfile <file>", |it, values| values.next().map(|file| it.compiler.glsl.depfile = Some(file))),
    switch("-w, --suppress-warnings", |it| it.compiler.glsl.no_warnings = true),
    switch("-s", |it| it.compiler.brief.is_silent = true),
    switch("--error-column", |it| it.compiler.brief.has_columns = true),
    switch("--absolute-path", |it| it.compiler.brief.has_absolute_paths = true),
    switch("-h, --help", |it| it.asks_help = true),
    switch("-v, --version", |it| it.asks_version = true),
    switch("-dumpversion, -dumpfullversion", |it| it.asks_bare_version = true),
    // spirea always does these.
    idle("-l, -C, --quiet, --spirv-val, --enhanced-msgs"),
    // These have no bearing on a module for Vulkan.
    idle("-t, -d, -u<name:location>, --uniform-base <n>"),
    // glslang applies these only to HLSL.
    idle("--hlsl-dx-position-w, --hlsl-dx9-compatible, --hlsl-enable-16bit-types, -fhlsl_functionality1"),
    idle("--nsf, --no-storage-format"),
    refused("--fua, --flatten-uniform-array, --flatten-uniform-arrays", NO_HLSL),
    refused("-D, --hlsl-iomap, --hlsl-iomapper, --hlsl-iomapping", NO_HLSL),
    refused("-G, -G<version>, --bindings-per-resource-type", NO_OPENGL),
    refused("--hlsl-offsets", NO_HLSL_OFFSETS),
    refused("--auto-sampled-textures", NO_COMBINING),
    refused("-c, --relax-set-binding-limits", NO_LIMITS),
    refused("-r, --relaxed-errors", "what the specification forbids stays an error"),
    refused("--ku, --keep-uncalled", "only what `main` calls is compiled; --no-link keeps every function"),
    refused("--lto, --validate-io", "each stage is compiled by itself"),
    refused("--sacb, --set-atomic-counter-block", "the blocks of counters keep their names; --rsb gives their set"),
    refused("--sbs, --set-block-storage, --set-block-backing", "a block keeps the storage that the source gives it"),
    refused("-q, --reflect-<what>", "`spirea reflect` describes a shader, in a form of its own"),
    refused("-i, -m, --dump-builtin-symbols", "it shows the inner workings of glslang"),
];

impl Settings {
    fn for_vulkan(&mut self) {
        self.compiler.vulkan.get_or_insert(TargetEnv::Vulkan1_0);
    }

    /// The form that names resources applies only to the registers of HLSL.
    fn resource_set(&mut self, values: &mut Values) -> Result<(), Problem> {
        let stage = values.optional();
        match values.optional() {
            Some(set) => self.default_sets.push((stage, set)),
            None => values.skip_triples()?,
        }
        Ok(())
    }
}
