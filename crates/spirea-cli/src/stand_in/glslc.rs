//! Acts as `glslc`, of shaderc.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use spirea::AssembleOptions;
use spirea::glsl::ResourceKind::{Image, Sampler, StorageBuffer, Texture, UniformBuffer};
use spirea::glsl::{Stage, WordList};
use spirea::opt::Level;

use super::compiler::{self, Compiler, NO_COMBINING, NO_HLSL, NO_HLSL_OFFSETS, NO_LIMITS};
use super::flags::{Flag, Table, idle, option, refused, switch};
use crate::batch::{self, Target};
use crate::commands::form::Form;
use crate::status::{self, Fatal, Status};

/// The release of shaderc whose options these are. Build scripts look for it in the first line of `--version`.
const RELEASE: &str = "v2026.3";

#[derive(Default)]
struct Settings {
    compiler: Compiler,
    /// Each with the stage that the flags before it gave.
    inputs: Vec<(PathBuf, Option<Stage>)>,
    stage: Option<Stage>,
    output: Option<PathBuf>,
    compiles_apart: bool,
    preprocesses: bool,
    writes_assembly: bool,
    word_list: Option<WordList<'static>>,
    lists_dependencies: bool,
    writes_depfile: bool,
    depfile: Option<PathBuf>,
    target: Option<Target>,
    asks_help: bool,
    asks_version: bool,
}

const FLAGS: &[Flag<Settings>] = &[
    switch("-c", |it| it.compiles_apart = true),
    switch("-E", |it| it.preprocesses = true),
    switch("-S", |it| it.writes_assembly = true),
    option("-o <file>, -o<file>", |it, values| values.next().map(|file| it.output = Some(file))),
    option("-mfmt=<bin|c|num>", |it, values| {
        it.word_list = match values.text()?.as_str() {
            "bin" => None,
            "c" => Some(WordList::Initializer),
            "num" => Some(WordList::Numbers),
            _ => return Err("the formats are bin, c and num".to_owned()),
        };
        Ok(())
    }),
    option("-D<name[=value]>", |it, values| it.compiler.define(values)),
    option("-I <dir>, -I<dir>", |it, values| values.next().map(|dir| it.compiler.glsl.include_dir.push(dir))),
    option("-std=<version>", |it, values| values.text().map(|version| it.compiler.glsl.std = Some(version))),
    option("-fshader-stage=<stage>", |it, values| values.with(str::parse).map(|stage| it.stage = Some(stage))),
    option("-x <language>, -x<language>", |_, values| match values.text()?.as_str() {
        "glsl" => Ok(()),
        "hlsl" => Err(NO_HLSL.to_owned()),
        other => Err(format!("there is no language `{other}`")),
    }),
    option("--target-env=<env>", |it, values| {
        let read = |name: &str| compiler::target(if name == "vulkan" { "vulkan1.0" } else { name }, "vulkan");
        values.with(read).map(|env| it.compiler.vulkan = Some(env))
    }),
    option("--target-spv=<version>", |it, values| {
        values.with(|name| compiler::target(name, "spv")).map(|env| it.compiler.spirv = Some(env))
    }),
    switch("-g", |it| it.compiler.glsl.debug_info = true),
    switch("-O", |it| it.compiler.level = Some(Level::Speed)),
    switch("-Os", |it| it.compiler.level = Some(Level::Size)),
    switch("-O0", |it| it.compiler.level = None),
    switch("-fpreserve-bindings", |it| it.compiler.preserves_bindings = true),
    switch("-w", |it| it.compiler.glsl.no_warnings = true),
    switch("-Werror", |it| it.compiler.denies_warnings = true),
    switch("-M, -MM", |it| it.lists_dependencies = true),
    switch("-MD", |it| it.writes_depfile = true),
    option("-MF <file>, -MF<file>", |it, values| values.next().map(|file| it.depfile = Some(file))),
    option("-MT <target>, -MT<target>", |it, values| values.text().map(|text| it.target = Some(text.into()))),
    switch("-MP", |it| it.compiler.glsl.rule.depfile_phony = true),
    switch("-fauto-bind-uniforms", |it| it.compiler.glsl.auto_map_bindings = true),
    switch("-fauto-map-locations", |it| it.compiler.glsl.auto_map_locations = true),
    option("-fimage-binding-base [stage] <n>", |it, values| it.compiler.shift(Image, false, values)),
    option("-fsampler-binding-base [stage] <n>", |it, values| it.compiler.shift(Sampler, false, values)),
    option("-fssbo-binding-base [stage] <n>", |it, values| it.compiler.shift(StorageBuffer, false, values)),
    option("-ftexture-binding-base [stage] <n>", |it, values| it.compiler.shift(Texture, false, values)),
    option("-fubo-binding-base [stage] <n>, -fcbuffer-binding-base [stage] <n>", |it, values| {
        it.compiler.shift(UniformBuffer, false, values)
    }),
    switch("-finvert-y", |it| it.compiler.glsl.invert_y = true),
    switch("-fnan-clamp", |it| it.compiler.glsl.nan_clamp = true),
    switch("-h, --help", |it| it.asks_help = true),
    switch("--version", |it| it.asks_version = true),
    // glslc applies these only to HLSL.
    idle("-fentry-point=<name>, -fhlsl-16bit-types, -fhlsl_functionality1, -fhlsl-functionality1"),
    option("-fuav-binding-base [stage] <n>", |_, values| {
        values.optional::<Stage>();
        values.number().map(drop)
    }),
    option("-fresource-set-binding [stage] <register> <set> <binding>...", |_, values| {
        values.optional::<Stage>();
        values.skip_triples()
    }),
    refused("-fhlsl-iomap", NO_HLSL),
    refused("-fhlsl-offsets", NO_HLSL_OFFSETS),
    refused("-fauto-combined-image-sampler", NO_COMBINING),
    refused("-flimit=<settings>, -flimit-file <file>, --show-limits", NO_LIMITS),
];

const TABLE: Table<Settings> = Table {
    usage: "glslc [options] file...",
    flags: FLAGS,
    ignores_case: false,
    input: |it, path| it.inputs.push((path.into(), it.stage)),
};

pub(super) fn run(arguments: Vec<OsString>) -> Result<u8, Fatal> {
    let mut settings = Settings::default();
    TABLE.read(&mut settings, arguments)?;
    if settings.asks_help {
        return TABLE.print_help().map(|()| 0);
    } else if settings.asks_version {
        let text =
            format!("shaderc {RELEASE} command line, by spirea {}\n\nTarget: SPIR-V 1.0\n", env!("CARGO_PKG_VERSION"));
        return status::print(text.as_bytes()).map(|()| 0);
    }
    settings.check()?;
    let compiler = &mut settings.compiler;
    compiler.strips_debug = compiler.level.is_some() && !compiler.glsl.debug_info;
    let mut status = Status::Ok;
    for (input, stage) in std::mem::take(&mut settings.inputs) {
        status = status.and(settings.translate(&input, stage)?);
    }
    Ok(u8::from(status != Status::Ok))
}

impl Settings {
    fn form(&self) -> Form<'static> {
        match self.word_list {
            _ if self.lists_dependencies => Form::Dependencies,
            _ if self.preprocesses => Form::Preprocessed,
            _ if self.writes_assembly => Form::Assembly,
            Some(list) => Form::Words(list),
            None => Form::Binary,
        }
    }

    /// Whether the inputs are to become one module, `a.spv`.
    fn links(&self) -> bool {
        !self.compiles_apart && matches!(self.form(), Form::Binary | Form::Words(_))
    }

    fn check(&self) -> Result<(), Fatal> {
        let has_several = self.inputs.len() > 1;
        let names_rule = self.depfile.is_some() || self.target.is_some();
        let problem = match () {
            () if self.inputs.is_empty() => "there is no input",
            () if has_several && self.links() => "several inputs need -c",
            () if has_several && self.output.is_some() => "several inputs cannot share -o",
            () if has_several && names_rule => "several inputs cannot share -MF or -MT",
            () if names_rule && !self.lists_dependencies && !self.writes_depfile => "-MF and -MT need -M or -MD",
            () if self.lists_dependencies && self.writes_depfile => "-M and -MD exclude each other",
            () if self.word_list.is_some() && !matches!(self.form(), Form::Words(_)) => "-mfmt excludes -E, -M and -S",
            () => return self.inputs.iter().try_for_each(|(path, _)| compiler::check_input(path)),
        };
        Err(Fatal(problem.to_owned()))
    }

    /// What `-c` calls the output: it is in the working folder, and keeps only the extension of a stage.
    fn object_name(&self, input: &Path) -> PathBuf {
        let extension = if self.form() == Form::Assembly { "spvasm" } else { "spv" };
        let name = Path::new(input.file_name().unwrap_or_default());
        let names_stage = name.extension().is_some_and(|own| Stage::file_extensions().any(|it| own == it));
        if names_stage { name.with_added_extension(extension) } else { name.with_extension(extension) }
    }

    fn translate(&mut self, input: &Path, stage: Option<Stage>) -> Result<Status, Fatal> {
        let form = self.form();
        let object = self.object_name(input);
        let output = self.output.clone().or_else(|| match form {
            Form::Preprocessed | Form::Dependencies => None,
            _ => Some(if self.links() { "a.spv".into() } else { object.clone() }),
        });
        if self.lists_dependencies || self.writes_depfile {
            let made = self
                .output
                .clone()
                .filter(|_| !matches!(form, Form::Preprocessed | Form::Dependencies))
                .unwrap_or(object);
            let target = self.target.clone().map_or_else(|| Target::of(&made), Ok);
            let glsl = &mut self.compiler.glsl;
            glsl.rule.depfile_target = Some(target.map_err(|error| Fatal(error.to_string()))?);
            glsl.depfile = self.depfile.clone().or_else(|| self.writes_depfile.then(|| made.with_added_extension("d")));
        }
        self.compiler.glsl.stage = stage;
        let compiler = &self.compiler;
        compiler.run(input, output, Some(form), |source| {
            if batch::has_extension(input, "spvasm") && !matches!(form, Form::Preprocessed | Form::Dependencies) {
                let mut options = AssembleOptions::default();
                options.target_env = compiler.env();
                return Ok(form.of_module(&spirea::assemble(source.assembly()?, &options)?)?);
            }
            let glsl = source.glsl()?;
            form.of_source(glsl, &compiler.glsl.rule, || compiler.compile(glsl))
        })
    }
}
