//! Takes a batch's jobs from reading to reporting.

use std::sync::{Mutex, PoisonError};
use std::{ptr, slice};

use spirea::Diagnostic;
use spirea_files::parallel;

use super::job::Job;
use super::outcome::{Failure, Outcome, Product, catching_panics};
use super::report::{Entry, Reporter};
use super::request::Batch;
use super::source::Source;
use super::{guard, interrupt, output, plan, source_map};
use crate::status::{Fatal, Status};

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
        let mut reporter = Reporter::new(self.args, jobs.len());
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
        let mut reporter = Reporter::new(self.args, jobs.len());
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
        let mut products =
            work(&sources).map_err(|failures| failures.into_iter().map(explained).collect::<Vec<_>>())?;
        for ((job, source), product) in jobs.iter().zip(&sources).zip(&mut products) {
            product.source_map.iter_mut().for_each(|map| source_map::settle(map, job, source));
        }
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
