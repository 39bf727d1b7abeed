//! Acts as `glslang`, which is also called `glslangValidator`.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use spirea::glsl::{LooseUniforms, Stage, WordList};
use spirea::{DisassembleOptions, Severity};

use super::compiler::{self, NO_LIMITS};
use super::glslang_flags::{Settings, TABLE};
use crate::batch::{self, Failure, Glsl, Product, Source};
use crate::commands::form::{Compiled, Form};
use crate::status::{self, Fatal, Status};

/// The generator's version and the release of glslang whose options these are.
const RELEASE: &str = "11:16.6.0";

const USAGE_FAILED: u8 = 1;
const COMPILE_FAILED: u8 = 2;
const LINK_FAILED: u8 = 3;

/// The sources that become one module.
struct Unit {
    stage: Stage,
    first: PathBuf,
    more: Vec<PathBuf>,
}

pub(super) fn run(arguments: Vec<OsString>) -> Result<u8, Fatal> {
    let mut settings = Settings::default();
    TABLE.read(&mut settings, arguments)?;
    if settings.reads_stdin {
        settings.inputs = vec!["-".into()];
    }
    let version = version(&settings);
    status::print(version.as_bytes())?;
    if settings.inputs.is_empty() && !version.is_empty() {
        return Ok(0);
    } else if settings.asks_help || settings.inputs.is_empty() {
        return TABLE.print_help().map(|()| USAGE_FAILED);
    }
    let units = units(&settings)?;
    check(&settings, units.len())?;
    settings.compiler.glsl.entry_point.take_if(|_| !settings.names_source_entry_point);
    if settings.preprocesses {
        // With no client, as -E must be, there is no such macro.
        settings.compiler.glsl.undefine.push("VULKAN".to_owned());
    } else if units.len() > 1 {
        // No stage is written unless all compile, and each has the loose uniforms of all.
        let failed = run_each(&mut settings, &units, gather)?;
        if failed != 0 {
            return Ok(failed);
        }
    }
    run_each(&mut settings, &units, translate)
}

/// Build scripts cut the release out of the first line, by its colons.
fn version(settings: &Settings) -> String {
    let ours = env!("CARGO_PKG_VERSION");
    match () {
        () if settings.asks_bare_version => format!("{RELEASE}\n"),
        () if settings.asks_version => format!(
            "Glslang Version: {RELEASE}\nESSL Version: 3.20\nGLSL Version: 4.60\nSPIR-V Version 0x00010600\n\
             This is spirea {ours}, with the command line of that release.\n"
        ),
        () => String::new(),
    }
}

/// Groups the inputs by their stages, in the order of a pipeline. For `-E` each stays by itself.
fn units(settings: &Settings) -> Result<Vec<Unit>, Fatal> {
    let mut units: Vec<Unit> = Vec::new();
    for input in &settings.inputs {
        compiler::check_input(input)?;
        let name = input.display();
        if batch::has_extension(input, "conf") {
            return Err(Fatal(format!("`{name}` is not supported: {NO_LIMITS}")));
        }
        let unknown = || Fatal(format!("the stage of `{name}` is not known; name it like `a.frag`, or give -S frag"));
        let stage = settings.stage.or_else(|| batch::named_stage(input)).ok_or_else(unknown)?;
        match units.iter_mut().find(|unit| unit.stage == stage && !settings.preprocesses) {
            Some(unit) => unit.more.push(input.clone()),
            None => units.push(Unit { stage, first: input.clone(), more: Vec::new() }),
        }
    }
    if !settings.preprocesses {
        units.sort_by_key(|unit| unit.stage as usize);
    }
    Ok(units)
}

fn check(settings: &Settings, units: usize) -> Result<(), Fatal> {
    let is_for_vulkan = settings.compiler.vulkan.is_some();
    let has_depfile = settings.compiler.glsl.depfile.is_some();
    let problem = match () {
        () if settings.preprocesses && (is_for_vulkan || settings.output.is_some() || has_depfile) => {
            "-E only prints, so it excludes -V, --target-env, -o and --depfile"
        }
        () if !settings.preprocesses && !is_for_vulkan => {
            "give -V or --target-env vulkan1.N: without one the GLSL is OpenGL's, and spirea compiles only for Vulkan"
        }
        () if units > 1 && (settings.output.is_some() || has_depfile) => "several stages cannot share -o or --depfile",
        () => return Ok(()),
    };
    Err(Fatal(problem.to_owned()))
}

type Step = fn(&mut Settings, &Unit) -> Result<u8, Fatal>;

/// Takes a step for each unit, and gives the exit status of the first that fails.
fn run_each(settings: &mut Settings, units: &[Unit], step: Step) -> Result<u8, Fatal> {
    let mut first_failure = None;
    for unit in units {
        let default_set = settings.default_sets.iter().rfind(|(stage, _)| stage.is_none_or(|it| it == unit.stage));
        let glsl = &mut settings.compiler.glsl;
        glsl.default_set = default_set.map(|&(_, set)| set);
        glsl.stage = Some(unit.stage);
        glsl.with.clone_from(&unit.more);
        let status = step(settings, unit)?;
        first_failure = first_failure.or((status != 0).then_some(status));
    }
    Ok(first_failure.unwrap_or(0))
}

/// Checks a unit, and adds its loose uniforms to the default block.
fn gather(settings: &mut Settings, unit: &Unit) -> Result<u8, Fatal> {
    let gathered = OnceLock::new();
    let status = run_one(settings, unit, None, None, |glsl| {
        _ = gathered.set(spirea::compile(&glsl.text, &glsl.options)?.loose_uniforms);
        Ok(Product::default())
    })?;
    if let Some(members) = gathered.into_inner() {
        settings.compiler.glsl.default_block.get_or_insert_default().members = members;
    }
    Ok(status)
}

fn translate(settings: &mut Settings, unit: &Unit) -> Result<u8, Fatal> {
    let form = match &settings.variable_name {
        _ if settings.preprocesses => Form::Preprocessed,
        Some(name) => Form::Words(WordList::Array(name)),
        None if settings.writes_numbers => Form::Words(WordList::Numbers),
        None => Form::Binary,
    };
    let extension = Stage::file_extensions().find(|&it| Stage::from_name(it) == Some(unit.stage)).unwrap_or_default();
    let output = (!settings.preprocesses).then(|| settings.output.clone().unwrap_or(format!("{extension}.spv").into()));
    run_one(settings, unit, output, Some(form), |glsl| {
        form.of_source(glsl, &settings.compiler.glsl.rule, || list(settings, settings.compiler.compile(glsl)?))
    })
}

/// Does `work` on a unit, and gives the exit status.
fn run_one(
    settings: &Settings,
    unit: &Unit,
    output: Option<PathBuf>,
    form: Option<Form>,
    work: impl Fn(&Glsl) -> Result<Product, Failure> + Sync,
) -> Result<u8, Fatal> {
    let fails_to_link = AtomicBool::new(false);
    let noting_links = |source: &Source| {
        let glsl = source.glsl()?;
        work(glsl).inspect_err(|failure| fails_to_link.store(is_about_linking(failure, glsl), Ordering::Relaxed))
    };
    Ok(match settings.compiler.run(&unit.first, output, form, noting_links)? {
        Status::Ok => 0,
        Status::Error => USAGE_FAILED,
        _ if fails_to_link.into_inner() => LINK_FAILED,
        _ => COMPILE_FAILED,
    })
}

/// Whether glslang would find each of these errors only once it has every source.
fn is_about_linking(failure: &Failure, Glsl { options, .. }: &Glsl) -> bool {
    let has_others = !options.more_sources.is_empty() || options.default_block.members != LooseUniforms::default();
    let mut errors = failure.diagnostics.iter().filter(|it| it.severity() == Severity::Error);
    errors.all(|it| it.code() == "glsl-function" || it.code() == "glsl-redeclared" && has_others)
}

/// Prints the listings that were asked for.
fn list(settings: &Settings, compilation: Compiled) -> Result<Compiled, Failure> {
    for &style in &settings.listings {
        let mut options = DisassembleOptions::default();
        options.style = style;
        let text = spirea::disassemble(&compilation.words, &options)?.to_string();
        status::print(text.as_bytes()).map_err(|Fatal(message)| Failure::io(&message))?;
    }
    Ok(compilation)
}
