//! Runs a plan from a build script.

use std::convert::Infallible;
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};
use std::{env, fs, mem, process};

use spirea::{Diagnostic, Severity};
use spirea_files::parallel;

use crate::Error;
use crate::make::{File, Made};
use crate::plan::Plan;
use crate::progress::Progress;
use crate::search::is_within;

/// What a build script can ask for.
pub(crate) trait Script {
    /// Whether `index.json` is written.
    const HAS_INDEX: bool;

    /// The name of the folder in `OUT_DIR`.
    fn folder_name(&self) -> Option<&Path>;

    /// The file or the folder that the plan comes from.
    fn origin(&self) -> &Path;

    fn plan(&self, out: &Path) -> Result<Plan, Error>;
}

pub(crate) fn compile(script: &impl Script) {
    if let Err(error) = try_compile(script) {
        eprintln!("{error}");
        process::exit(1);
    }
}

pub(crate) fn try_compile(script: &impl Script) -> Result<(), Error> {
    let out_dir = env::var_os("OUT_DIR").ok_or_else(|| Error::new("`OUT_DIR` is not set; call this in build.rs"))?;
    let (directives, result) = run(script, Path::new(&out_dir));
    directives.iter().for_each(|directive| println!("cargo::{directive}"));
    result
}

/// Builds into a folder of `out_dir`. Whether or not that fails, it also gives the directives for Cargo.
pub(crate) fn run(script: &impl Script, out_dir: &Path) -> (Vec<String>, Result<(), Error>) {
    let mut run = Run { out_dir, watched: Vec::new(), warnings: Vec::new(), errors: Vec::new() };
    run.watch(script.origin());
    if let Err(error) = run.build(script) {
        run.errors.push(error);
    }
    let watched = run.watched.iter().map(|path| format!("rerun-if-changed={}", path.display()));
    let warnings = run.warnings.iter().flat_map(|it| it.lines()).map(|line| format!("warning={line}"));
    (watched.chain(warnings).collect(), Error::any(run.errors))
}

struct Run<'a> {
    out_dir: &'a Path,
    watched: Vec<PathBuf>,
    warnings: Vec<String>,
    errors: Vec<Error>,
}

impl Run<'_> {
    fn build<S: Script>(&mut self, script: &S) -> Result<(), Error> {
        let is_plain = |component| matches!(component, Component::Normal(_));
        let name = script.folder_name().filter(|name| name.file_name().is_some() && name.components().all(is_plain));
        let out = self.out_dir.join(name.ok_or_else(|| Error::new("the outputs need an `out_name` inside `OUT_DIR`"))?);
        let plan = script.plan(&out)?;
        plan.searched.iter().chain(&plan.includes.folders).for_each(|folder| self.watch(folder));
        empty(&out, &plan, script.origin())?;

        let mut progress = Progress::new(&plan);
        let make = |unit| {
            let mut made = plan.make(unit);
            let written = made.iter_mut().flat_map(|it| &mut it.files).try_for_each(write);
            ((unit, made, written), 0)
        };
        // Cargo says how many of the cores this script may take.
        let threads = env::var("NUM_JOBS").ok().and_then(|jobs| jobs.parse().ok());
        let Ok(()) = parallel::for_each_in_order(&plan.units, threads, make, |(unit, made, written)| {
            for mut made in made {
                progress.note(unit, &made);
                progress.drop_repeats(&mut made);
                self.report(&made);
            }
            self.errors.extend(written.err());
            Ok::<_, Infallible>(())
        });
        progress.read().for_each(|path| self.watch(path));
        let origin = if S::HAS_INDEX { script.origin().to_string_lossy() } else { "build.rs".into() };
        self.warnings.extend(plan.unused_options().iter().map(|warning| warning.render(&origin, false)));
        if S::HAS_INDEX && self.errors.is_empty() { write(&mut progress.index()) } else { Ok(()) }
    }

    fn report(&mut self, made: &Made) {
        let render = |diagnostic: &Diagnostic| diagnostic.render(&made.source.to_string_lossy(), false);
        for diagnostic in &made.diagnostics {
            match diagnostic.severity() {
                Severity::Warning => self.warnings.push(render(diagnostic)),
                _ => self.errors.push(Error::rendered(render(diagnostic))),
            }
        }
    }

    /// Cargo would take some paths as changed every time, so they are left out: one that is missing, one that the build
    /// script writes, and a folder that has the outputs in it, as a crate's root may.
    fn watch(&mut self, path: &Path) {
        if path.exists() && !is_within(path, self.out_dir) && !is_within(self.out_dir, path) {
            self.watched.push(path.to_owned());
        }
    }
}

/// Removes the outputs of an earlier run.
fn empty(out: &Path, plan: &Plan, origin: &Path) -> Result<(), Error> {
    let sources = plan.units.iter().flat_map(|unit| &unit.sources).map(|source| plan.source_dir.join(source));
    if sources.chain(plan.includes.folders.iter().cloned()).chain([origin.into()]).any(|it| is_within(&it, out)) {
        return Err(Error::new(
            "the outputs would replace the shaders or their includes; give them another `out_name`",
        ));
    }
    match fs::remove_dir_all(out) {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(Error::io("empty", out, error)),
        _ => Ok(()),
    }
}

/// Leaves only the file's name.
fn write(File { path, bytes, .. }: &mut File) -> Result<(), Error> {
    let written = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&path, mem::take(bytes)));
    written.map_err(|error| Error::io("write", path, error))
}
