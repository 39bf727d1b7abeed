//! Times spirea beside its peers: in one process, on one thread, on modules that are already in memory.

mod contests;
mod sample;
#[allow(unsafe_code)]
mod spirv_tools;

use std::hint::black_box;
use std::num::NonZeroU32;
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use clap::Parser;

use crate::contests::{Contest, Job};
use crate::sample::Sample;
use crate::spirv_tools::SpirvTools;

/// Times spirea beside SPIRV-Tools and naga.
///
/// SPIRV-Tools is loaded from env/lib under $SPIREA_PEERS, or else under ~/.cache/spirea-peers.
#[derive(Parser)]
struct Args {
    /// Searched for .spv files
    folder: PathBuf,
    /// Each job's best round counts
    #[arg(long, default_value = "7")]
    rounds: NonZeroU32,
    /// Run one contest, as in `val`, or for profiling one job alone, as in `val/spirea`
    #[arg(long, value_name = "CONTEST[/JOB]")]
    only: Option<String>,
}

fn main() -> Result<()> {
    let args = Args::parse();
    let samples = Sample::all_in(&args.folder)?;
    let tools = SpirvTools::load().inspect_err(|error| eprintln!("leaving SPIRV-Tools out: {error:#}")).ok();

    let mut contests = contests::all(tools.as_ref());
    if let Some(only) = &args.only {
        let full_name = |contest: &str, job: &Job| format!("{contest}/{}", job.name);
        let names: Vec<_> = contests.iter().flat_map(|it| it.jobs.iter().map(|job| full_name(it.name, job))).collect();
        for Contest { name, jobs } in &mut contests {
            jobs.retain(|job| only == name || *only == full_name(name, job));
        }
        contests.retain(|contest| !contest.jobs.is_empty());
        if contests.is_empty() {
            bail!("`{only}` names no job; the jobs are {}", names.join(", "));
        }
    }
    contests.iter().for_each(|contest| run(contest, &samples, args.rounds));
    Ok(())
}

fn run(contest: &Contest, samples: &[Sample], rounds: NonZeroU32) {
    let common = done_by_all(&contest.jobs, samples);
    let megabytes = common.iter().map(|sample| sample.bytes().len()).sum::<usize>() as f64 / 1e6;
    println!("{}: {} of {} modules, {megabytes:.2} MB of SPIR-V", contest.name, common.len(), samples.len());
    if common.is_empty() {
        return;
    }

    // The jobs take turns, so that a slow spell of the machine falls on all of them.
    let mut best = vec![Duration::MAX; contest.jobs.len()];
    for _ in 0..rounds.get() {
        for (job, best) in contest.jobs.iter().zip(&mut best) {
            *best = time(job, &common).min(*best);
        }
    }

    for (job, time) in contest.jobs.iter().zip(&best) {
        let (seconds, ratio) = (time.as_secs_f64(), time.div_duration_f64(best[0]));
        let (milliseconds, rate, first) = (seconds * 1e3, megabytes / seconds, contest.jobs[0].name);
        println!("  {:<20}{milliseconds:>10.2} ms{rate:>10.1} MB/s{ratio:>9.2} x {first}'s time", job.name);
    }
}

/// The samples on which every job succeeds, since a refusal takes less time than the work. This also warms the caches.
fn done_by_all<'a>(jobs: &[Job], samples: &'a [Sample]) -> Vec<&'a Sample> {
    panic::set_hook(Box::new(|_| ()));
    let succeeds = |job: &Job, sample| panic::catch_unwind(AssertUnwindSafe(|| (job.run)(sample))).unwrap_or(false);
    let common = samples.iter().filter(|sample| jobs.iter().all(|job| succeeds(job, sample))).collect();
    drop(panic::take_hook());
    common
}

fn time(job: &Job, samples: &[&Sample]) -> Duration {
    let start = Instant::now();
    for sample in samples {
        black_box((job.run)(black_box(sample)));
    }
    start.elapsed()
}
