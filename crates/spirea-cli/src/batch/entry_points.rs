//! Gives each entry point of a module a job of its own, for a language whose files have only one.

use spirea::tool;
use spirea_files::{names, parallel};

use super::file_name::names_stage;
use super::job::{Job, Origin};
use super::request::Batch;
use super::source::Source;

/// `chosen` has the names of those that are wanted, or nothing if all are.
pub(super) fn split(jobs: Vec<Job>, batch: &Batch, chosen: &[String]) -> Vec<Job> {
    let parts = parallel::map(&jobs, batch.args.jobs, |job| parts_of(job, batch, chosen));
    jobs.into_iter().zip(parts).flat_map(|(job, parts)| if parts.len() > 1 { parts } else { vec![job] }).collect()
}

fn parts_of(job: &Job, batch: &Batch, chosen: &[String]) -> Vec<Job> {
    // GLSL has one entry point, and a stream can be read only once.
    let Some(path) = job.path().filter(|path| !names_stage(path) && path.is_file()) else { return Vec::new() };
    let source = Source::read(job, batch).ok().filter(|source| source.glsl().is_err());
    let all = source.map(|source| tool::entry_points(source.module(None))).unwrap_or_default();
    let wanted = all.iter().enumerate().filter(|(_, (name, _))| chosen.is_empty() || chosen.contains(name));
    let part = |(index, (name, stage)): (usize, &(String, &str))| {
        let origin = if matches!(job.origin, Origin::Found(_)) { Origin::Found } else { Origin::Named };
        let relative = names::of_entry_point(&names::stem(&job.relative), name, stage);
        Job { entry_point: Some(index), ..Job::new(path, origin(path.to_owned()), &relative) }
    };
    wanted.map(part).collect()
}
