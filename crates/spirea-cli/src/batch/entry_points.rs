//! Gives each entry point of a module a job of its own, for a language whose files have only one.

use std::path::PathBuf;

use spirea::tool;

use super::file_name::{has_extension, names_stage};
use super::job::{Job, Origin};
use super::parallel;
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
        Job { entry_point: Some(index), ..Job::new(path, origin(path.to_owned()), &named_for(job, name, stage)) }
    };
    wanted.map(part).collect()
}

/// `a.spv` as `a.NAME.frag`. A name may hold any text, and only letters, digits and underscores go into a path.
fn named_for(job: &Job, name: &str, stage: &str) -> PathBuf {
    const MAX_LENGTH: usize = 100;
    let name: String = name.chars().take(MAX_LENGTH).map(|it| if it.is_alphanumeric() { it } else { '_' }).collect();
    let suffix = format!("{name}.{stage}");
    let is_module = has_extension(&job.relative, "spv") || has_extension(&job.relative, "spvasm");
    if is_module { job.relative.with_extension(suffix) } else { job.relative.with_added_extension(suffix) }
}
