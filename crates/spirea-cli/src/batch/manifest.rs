//! `spirea build`: writes and reports what `spirea-build` makes of a manifest.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::{fs, io, mem};

use spirea::Diagnostic;
use spirea_build::tool::{Cause, File, Made, Plan, Progress, Unit};
use spirea_files::parallel;

use super::args::{Format, InputArgs};
use super::depfile::RuleArgs;
use super::job::{Job, Origin};
use super::outcome::{Failure, Outcome, Product, catching_panics};
use super::report::Reporter;
use super::{guard, interrupt, output};
use crate::status::{Fatal, Status};

#[derive(clap::Args)]
pub(crate) struct ManifestArgs {
    /// The TOML file that lists the shaders, their variants and the targets
    #[arg(default_value = "spirea.toml")]
    manifest: PathBuf,
    /// Write under DIR, and not under the manifest's `outDir`
    #[arg(long, value_name = "DIR")]
    out_dir: Option<PathBuf>,
    /// Write the rule for Make or Ninja to FILE [default: index.d, beside index.json]
    #[arg(long, value_name = "FILE")]
    depfile: Option<PathBuf>,
    #[command(flatten)]
    rule: RuleArgs,
    /// How to report
    #[arg(long, value_enum, default_value_t = Format::Human)]
    format: Format,
    /// The number of threads [default: all cores]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

impl ManifestArgs {
    pub(crate) fn run(&self) -> Result<Status, Fatal> {
        let reporter = |total| Reporter::new(&InputArgs::reporting(self.format), total);
        let plan = match Plan::of_manifest(&self.manifest, self.out_dir.as_deref()) {
            Ok(plan) => plan,
            Err((cause, diagnostic)) => {
                let mut reporter = reporter(1);
                report(&mut reporter, &job(&self.manifest, None), Err(failure(cause, vec![diagnostic])), &[])?;
                return Ok(reporter.finish());
            }
        };
        interrupt::watch(plan.units.len());
        let mut left = plan.units.iter().map(|unit| unit.sources.len()).sum();
        let mut reporter = reporter(left);
        let mut progress = Progress::new(&plan);
        let take = |(unit, made): (&Unit, Result<Vec<Made>, Failure>)| {
            for (source, outcome) in unit.sources.iter().zip(self.outcomes(unit, made, &mut progress)) {
                left -= 1;
                let of_run = if left == 0 { plan.unused_options() } else { Vec::new() };
                report(&mut reporter, &job(&plan.source_dir.join(source), unit.variant_name()), outcome, &of_run)?;
            }
            Ok(())
        };
        parallel::for_each_in_order(&plan.units, self.jobs, |unit| ((unit, build(&plan, unit)), 0), take)?;
        let status = reporter.finish();
        if status == Status::Ok {
            self.write_index(&plan, &progress)?;
        }
        Ok(status)
    }

    fn outcomes(&self, unit: &Unit, made: Result<Vec<Made>, Failure>, progress: &mut Progress) -> Vec<Outcome> {
        let outcome = |mut made: Made| {
            progress.note(unit, &made);
            if self.format == Format::Human {
                progress.drop_repeats(&mut made);
            }
            let files = made.files.iter().map(|file| file.path.to_string_lossy().into_owned()).collect();
            match made.failure {
                Some(cause) => Err(failure(cause, made.diagnostics)),
                None => Ok(Product { files, warnings: made.diagnostics, ..Product::default() }),
            }
        };
        match made {
            Ok(made) => made.into_iter().map(outcome).collect(),
            Err(failure) => unit.sources.iter().map(|_| Err(failure.clone())).collect(),
        }
    }

    /// The index is written last and every time, so a build tool can go by its date.
    fn write_index(&self, plan: &Plan, progress: &Progress) -> Result<(), Fatal> {
        let index = progress.index();
        let depfile = self.depfile.clone().unwrap_or_else(|| index.path.with_extension("d"));
        let read: Vec<_> = progress.read().map(Path::to_owned).collect();
        if let Some(lost) = [&depfile, &index.path].into_iter().find(|path| is_among(path, &self.manifest, &read)) {
            return Err(Fatal(format!("an output would replace the input `{}`", lost.display())));
        }
        let rule = self.rule.rule(&index.path, Some(&self.manifest), &[&plan.searched[..], &read].concat());
        rule.and_then(|rule| output::write(&depfile, rule)).map_err(|error| Fatal(unwritten(&depfile, &error)))?;
        output::write(&index.path, index.bytes).map_err(|error| Fatal(unwritten(&index.path, &error)))
    }
}

/// Makes and writes the files of one unit, and leaves only their names.
fn build(plan: &Plan, unit: &Unit) -> Result<Vec<Made>, Failure> {
    let mut made = catching_panics(|| plan.make(unit))?;
    for File { path, bytes, .. } in made.iter_mut().flat_map(|it| &mut it.files) {
        update(path, mem::take(bytes)).map_err(|error| Failure::io(&unwritten(path, &error)))?;
    }
    Ok(made)
}

/// A file that would not change keeps its date, so that what is made from it is not made again.
fn update(path: &Path, bytes: Vec<u8>) -> io::Result<()> {
    match path.is_file().then(|| fs::read(path)).transpose()? {
        Some(old) if old == bytes => Ok(()),
        Some(old) if guard::lacks_signature(path, || &old) => Err(io::Error::other("spirea did not write that file")),
        _ => output::write(path, bytes),
    }
}

fn is_among(path: &Path, manifest: &Path, read: &[PathBuf]) -> bool {
    let Ok(real) = path.canonicalize() else { return false };
    read.iter().map(PathBuf::as_path).chain([manifest]).any(|it| it.canonicalize().is_ok_and(|it| it == real))
}

fn unwritten(path: &Path, error: &io::Error) -> String {
    format!("cannot write `{}`: {error}", path.display())
}

fn failure(cause: Cause, diagnostics: Vec<Diagnostic>) -> Failure {
    let status = match cause {
        Cause::Input(kind) => kind.into(),
        Cause::Io => Status::Error,
    };
    Failure { status, diagnostics }
}

fn job(path: &Path, variant: Option<&str>) -> Job {
    Job { variant: variant.map(str::to_owned), ..Job::new(path, Origin::Named(path.to_owned()), path) }
}

fn report(reporter: &mut Reporter, job: &Job, outcome: Outcome, of_run: &[Diagnostic]) -> Result<(), Fatal> {
    reporter.print(job, &reporter.style().entry(job, outcome, of_run))
}
