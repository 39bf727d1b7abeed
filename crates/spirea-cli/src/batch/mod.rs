//! Runs a command over its inputs: finds them, shares them among threads, writes the outputs and reports.

mod contents;
mod depfile;
mod glsl;
mod guard;
mod interrupt;
mod outcome;
mod output;
mod parallel;
mod plan;
mod report;
mod search;
mod source;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::{ptr, slice};

pub(crate) use contents::Contents;
pub(crate) use glsl::{Compiler, GlslArgs, ModuleArgs};
pub(crate) use outcome::{Failure, Product};
use outcome::{Outcome, catching_panics};
use plan::Job;
use report::{Entry, Reporter};
pub(crate) use source::Source;
use spirea::Diagnostic;

use crate::status::{Fatal, Status};

// The arguments that every command with inputs takes.
#[derive(clap::Args)]
pub(crate) struct InputArgs {
    /// Files, folders to search, or - for standard input
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<PathBuf>,
    /// How to report
    #[arg(long, value_enum, default_value_t = Format::Human)]
    pub(crate) format: Format,
    /// The number of threads [default: all cores]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Whether each input is of the command's own kind, whatever it looks like, as for SPIRV-Tools.
    #[arg(skip)]
    pub(crate) is_exact: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    /// Diagnostics for a person, on standard error
    Human,
    /// One line of JSON for each input, on standard output
    Json,
}

// The arguments of a command that has an output.
#[derive(clap::Args)]
pub(crate) struct OutputArgs {
    /// Write the one output to FILE, or to standard output for -
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write the outputs under DIR, mirroring the folders searched
    #[arg(long, value_name = "DIR", conflicts_with = "output")]
    out_dir: Option<PathBuf>,
}

impl OutputArgs {
    /// Whether the outputs were sent to files.
    pub(crate) fn names_files(&self) -> bool {
        self.out_dir.is_some() || self.output.as_deref().is_some_and(|path| !plan::is_dash(path))
    }
}

/// What a command writes for each input.
#[derive(Clone, Copy)]
pub(crate) struct Writes<'a> {
    pub(crate) args: &'a OutputArgs,
    pub(crate) kind: OutputKind,
    pub(crate) extension: &'static str,
    /// The extension of a second file, which goes beside the output.
    pub(crate) companion: Option<&'static str>,
}

/// Decides where an output goes when no option says.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum OutputKind {
    /// Beside its input.
    Binary,
    /// To standard output, which has room for one.
    Text,
    /// To standard output, one after another.
    Report,
}

/// The kind of input that a command takes from folders, and takes text of no clear kind to be.
#[derive(Clone, Copy)]
pub(crate) enum Reads<'a> {
    Assembly,
    Modules(Compiler<'a>),
    Glsl(Compiler<'a>),
}

impl<'a> Reads<'a> {
    fn compiler(self) -> Option<Compiler<'a>> {
        match self {
            Self::Assembly => None,
            Self::Modules(compiler) | Self::Glsl(compiler) => Some(compiler),
        }
    }
}

/// A command's inputs and outputs.
pub(crate) struct Batch<'a> {
    pub(crate) args: &'a InputArgs,
    pub(crate) reads: Reads<'a>,
    pub(crate) writes: Option<Writes<'a>>,
}

/// Works on one input.
pub(crate) type Work<'a> = &'a (dyn Fn(&Source) -> Result<Product, Failure> + Sync);

/// Works on all inputs at once. It gives a product for each, or the index and the failure of each that is at fault.
pub(crate) type JointWork<'a> = &'a dyn Fn(&[Source]) -> Result<Vec<Product>, Vec<(usize, Failure)>>;

/// Gives the warnings about a whole run, once the work on this many inputs is over.
pub(crate) type Review<'a> = &'a dyn Fn(usize) -> Vec<Diagnostic>;

impl Batch<'_> {
    fn start(&self) -> Result<Vec<Job>, Fatal> {
        let jobs = plan::jobs(self)?;
        if let Some(writes) = self.writes {
            guard::check(&jobs, self, writes)?;
        }
        if jobs.iter().any(|job| job.output.is_some()) {
            interrupt::watch(jobs.len());
        }
        Ok(jobs)
    }

    /// Does `work` on each input, and reports in the order of the inputs.
    pub(crate) fn run_each(&self, work: Work) -> Result<Status, Fatal> {
        self.run_each_then(work, &|_| Vec::new())
    }

    /// Like [`Self::run_each`], with warnings about the whole run.
    pub(crate) fn run_each_then(&self, work: Work, review: Review) -> Result<Status, Fatal> {
        let jobs = self.start()?;
        let mut reporter = Reporter::new(self.args.format, jobs.len());
        let style = reporter.style();
        let last_outcome = Mutex::new(None);
        let run = |job| {
            let work =
                |sources: &[Source]| work(&sources[0]).map(|product| vec![product]).map_err(|error| vec![(0, error)]);
            let outcome = run_jobs(slice::from_ref(job), self, &work).remove(0);
            // The report on the last input waits for the review, which waits for all the work.
            if jobs.last().is_some_and(|last| ptr::eq(last, job)) {
                *last_outcome.lock().unwrap_or_else(PoisonError::into_inner) = Some((job, outcome));
                return (None, 0);
            }
            let entry = style.entry(job, outcome, &[]);
            let size = entry.size();
            (Some((job, entry)), size)
        };
        let print = |report: Option<(&Job, Entry)>| report.map_or(Ok(()), |(job, entry)| reporter.print(job, &entry));
        parallel::for_each_in_order(&jobs, self.args.jobs, run, print)?;
        if let Some((job, outcome)) = last_outcome.into_inner().unwrap_or_else(PoisonError::into_inner) {
            reporter.print(job, &style.entry(job, outcome, &review(jobs.len())))?;
        }
        Ok(reporter.finish())
    }

    /// Does `work` once, on all the inputs. If one is at fault, nothing is written.
    pub(crate) fn run_together(&self, work: JointWork, review: Review) -> Result<Status, Fatal> {
        let jobs = self.start()?;
        let mut reporter = Reporter::new(self.args.format, jobs.len());
        for (index, (job, outcome)) in jobs.iter().zip(run_jobs(&jobs, self, work)).enumerate() {
            let of_run = if index + 1 == jobs.len() { review(jobs.len()) } else { Vec::new() };
            reporter.print(job, &reporter.style().entry(job, outcome, &of_run))?;
        }
        Ok(reporter.finish())
    }
}

/// Reads the jobs' inputs, works on them together and writes the files. It gives an outcome for each job.
fn run_jobs(jobs: &[Job], batch: &Batch, work: JointWork) -> Vec<Outcome> {
    let attempt = || {
        let sources =
            jobs.iter().enumerate().map(|(index, job)| Source::read(job, batch).map_err(|error| vec![(index, error)]));
        let sources = sources.collect::<Result<Vec<_>, _>>()?;
        let explained = |(index, failure): (usize, Failure)| (index, sources[index].explain(failure));
        let products = work(&sources).map_err(|failures| failures.into_iter().map(explained).collect::<Vec<_>>())?;
        output::write_all(jobs, &sources, &products).map_err(|failure| vec![failure])?;
        Ok(products)
    };
    match catching_panics(attempt).unwrap_or_else(|panic| Err(vec![(0, panic)])) {
        Ok(products) => products.into_iter().map(Ok).collect(),
        Err(failures) => {
            let (culprit, first) = &failures[0];
            let mut outcomes: Vec<_> = jobs.iter().map(|_| Err(first.of_partner(&jobs[*culprit].name))).collect();
            failures.into_iter().for_each(|(index, failure)| outcomes[index] = Err(failure));
            outcomes
        }
    }
}

#[cfg(test)]
mod tests;
