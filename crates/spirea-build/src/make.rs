//! Takes one unit from its sources to the bytes of its files.

use std::io;
use std::path::{Path, PathBuf};

use spirea::tool::{self, Fault, printable};
use spirea::{Diagnostic, Error, ErrorKind, Input, Module, ValidateOptions, opt};
use spirea_files::includes::Includes;
use spirea_files::names::{self, has_extension};
use spirea_files::read;

use crate::language::{Faults, Language};
use crate::plan::{Plan, Target, Unit};

/// Why there are no outputs.
#[derive(Clone, Copy, Debug)]
pub enum Cause {
    Input(ErrorKind),
    Io,
}

#[derive(Debug)]
pub struct File {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    /// The name of its target.
    pub(crate) target: String,
}

/// What became of one source of a unit. If any of them fails, none has files.
#[derive(Debug, Default)]
pub struct Made {
    pub(crate) source: PathBuf,
    pub(crate) included: Vec<PathBuf>,
    pub files: Vec<File>,
    pub diagnostics: Vec<Diagnostic>,
    pub failure: Option<Cause>,
}

/// What makes two diagnostics about one source the same, whichever variants and targets they came from.
pub(crate) fn identity(it: &Diagnostic) -> (&'static str, &str, Option<&str>, Option<u32>, Option<u32>) {
    (it.code(), it.message(), it.file(), it.line(), it.column())
}

impl Made {
    /// Each translation repeats the compiler's warnings, and only the first is kept.
    fn tell(&mut self, diagnostics: Vec<Diagnostic>, target: &str) {
        let known = self.diagnostics.len();
        for mut diagnostic in diagnostics {
            if !self.diagnostics[..known].iter().any(|it| identity(it) == identity(&diagnostic)) {
                if !target.is_empty() {
                    tool::add_note(&mut diagnostic, &format!("for the target `{target}`"));
                }
                self.diagnostics.push(diagnostic);
            }
        }
    }

    fn fail(&mut self, error: Error, target: &str) {
        self.failure.get_or_insert(Cause::Input(error.kind()));
        self.tell(error.into_diagnostics(), target);
    }

    fn refuse(&mut self, cause: Cause, fault: Fault, message: &str) {
        self.failure = Some(cause);
        self.diagnostics.push(fault.diagnostic(&printable(message), None));
    }
}

/// What a target makes one file of.
struct Part {
    /// The index of its source.
    source: usize,
    stem: PathBuf,
    module: Module,
}

impl Plan {
    pub fn make(&self, unit: &Unit) -> Vec<Made> {
        let start = |path| Made { source: self.source_dir.join(path), ..Made::default() };
        let mut made: Vec<_> = unit.sources.iter().map(start).collect();
        let modules: Vec<_> = made.iter_mut().filter_map(|made| self.load(unit, made)).collect();
        let targets = unit.recipe.targets.iter().map(|&index| &self.targets[index]);
        if modules.len() == made.len() {
            for audit in targets.clone().filter_map(|target| target.audit.as_ref()) {
                modules.iter().for_each(|module| audit.see(module.into()));
            }
            match optimized(modules, unit.recipe.optimizer.as_ref()) {
                Ok(modules) => targets.for_each(|target| self.write(unit, target, &modules, &mut made)),
                Err(faults) => faults.into_iter().for_each(|(index, error)| made[index].fail(error, "")),
            }
        }
        fail_together(&mut made);
        if let Some(name) = unit.variant_name() {
            let diagnostics = made.iter_mut().flat_map(|it| &mut it.diagnostics);
            diagnostics.for_each(|it| tool::add_note(it, &format!("in the variant `{name}`")));
        }
        made
    }

    fn load(&self, unit: &Unit, made: &mut Made) -> Option<Module> {
        match self.read(unit, made) {
            Ok(Ok(module)) => {
                made.tell(module.warnings().to_vec(), "");
                return Some(module);
            }
            Ok(Err(error)) => made.fail(error, ""),
            Err(error) => made.refuse(Cause::Io, Fault::Io, &format!("cannot read it: {error}")),
        }
        None
    }

    fn read(&self, unit: &Unit, made: &mut Made) -> io::Result<Result<Module, Error>> {
        let (path, rules) = (&made.source, ValidateOptions::permissive_vulkan());
        if has_extension(path, "spv") {
            return Ok(tool::module((&read::bytes(path)?).into(), &rules));
        }
        let text = read::text(path)?;
        if has_extension(path, "spvasm") {
            return Ok(tool::module(Input::assembly(&text), &rules));
        } else if has_extension(path, "wgsl") {
            let mut options = unit.recipe.wgsl_compiler.clone();
            options.file_name = Some(path.to_string_lossy().into_owned());
            return Ok(tool::module(Input::wgsl(&text, &options), &rules));
        }
        let mut options = unit.recipe.compiler.clone();
        options.defines.retain(|(name, _)| !unit.variant.macros.contains_key(name));
        options.defines.extend(unit.variant.macros.clone());
        let includes = Includes::attach(&mut options, Some(path), self.includes.clone());
        let module = tool::module(Input::glsl(&text, &options), &rules);
        made.included = includes.included();
        Ok(module)
    }

    fn write(&self, unit: &Unit, target: &Target, modules: &[Module], made: &mut [Made]) {
        let mut parts = Vec::new();
        for (index, (path, module)) in unit.sources.iter().zip(modules).enumerate() {
            match parts_of(index, path, module, &target.language) {
                Ok(found) => parts.extend(found),
                Err(error) => return made[index].fail(error, &target.name),
            }
        }
        let folder = self.out_dir.join(&target.name).join(unit.folder());
        // The entry points of one source are not a pipeline.
        for parts in parts.chunks(if modules.len() == 1 { 1 } else { parts.len() }) {
            let modules: Vec<_> = parts.iter().map(|part| part.module.clone()).collect();
            let written = target.language.write(&modules).unwrap_or_else(|faults| {
                faults.into_iter().for_each(|(index, error)| made[parts[index].source].fail(error, &target.name));
                Vec::new()
            });
            for (part, written) in parts.iter().zip(written) {
                let code = folder.join(&part.stem).with_added_extension(target.language.extension());
                let file = |(suffix, bytes)| File {
                    path: code.with_added_extension(suffix),
                    bytes,
                    target: target.name.clone(),
                };
                made[part.source].files.extend(written.files.into_iter().map(file));
                made[part.source].tell(written.warnings, &target.name);
            }
        }
    }
}

/// Every target has the layout of the source, however much is optimised away.
fn optimized(modules: Vec<Module>, options: Option<&opt::Options>) -> Result<Vec<Module>, Faults> {
    let Some(mut options) = options.cloned() else { return Ok(modules) };
    options.preserve_bindings = true;
    if let [module] = &modules[..] {
        options.preserve_interface = true;
        return spirea::optimize(module, &options).map(|it| vec![it]).map_err(|error| vec![(0, error)]);
    }
    let stages: Vec<_> = modules.iter().map(Input::from).collect();
    opt::link(&stages, &options).map_err(|error| error.into_errors())
}

/// A file of GLSL has room for only one entry point.
fn parts_of(source: usize, path: &Path, module: &Module, language: &Language) -> Result<Vec<Part>, Error> {
    let stem = names::stem(path);
    let whole = |stem| Ok(vec![Part { source, stem, module: module.clone() }]);
    let Language::Glsl(options) = language else { return whole(stem) };
    let all = tool::entry_points(module.into());
    let is_wanted = |name: &String| options.entry_points.is_empty() || options.entry_points.contains(name);
    let wanted: Vec<_> = all.iter().enumerate().filter(|(_, (name, _))| is_wanted(name)).collect();
    if wanted.len() < 2 {
        return whole(stem);
    }
    let part = |(index, (name, stage)): (usize, &(String, &str))| {
        let module = tool::with_entry_point(module, index, None, &options.validation)?;
        Ok(Part { source, stem: names::of_entry_point(&stem, name, stage), module })
    };
    wanted.into_iter().map(part).collect()
}

fn fail_together(made: &mut [Made]) {
    let Some((cause, culprit)) = made.iter().find_map(|it| Some((it.failure?, it.source.clone()))) else { return };
    for made in made {
        made.files.clear();
        if made.failure.is_none() {
            made.refuse(cause, Fault::Skipped, &format!("this input goes with `{}`, which failed", culprit.display()));
        }
    }
}
