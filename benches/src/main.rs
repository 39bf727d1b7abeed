//! Times spirea beside its peers: in one process, on one thread, on inputs that are already in memory.

mod contests;
#[allow(unsafe_code)]
mod glslang;
mod naga_jobs;
#[allow(unsafe_code)]
mod peers;
mod sample;
#[allow(unsafe_code)]
mod spirv_cross;
#[allow(unsafe_code)]
mod spirv_opt;
#[allow(unsafe_code)]
mod spirv_tools;

use std::hint::black_box;
use std::num::NonZeroU32;
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::time::{Duration, Instant};
use std::{env, slice};

use anyhow::{Result, ensure};
use clap::Parser;

use crate::contests::{Contest, Job};
use crate::glslang::Glslang;
use crate::sample::{FileSample, Folder, Module, Sample, Shader, Wgsl};
use crate::spirv_cross::SpirvCross;
use crate::spirv_opt::SpirvOpt;
use crate::spirv_tools::SpirvTools;

/// Times spirea beside SPIRV-Tools, glslang, SPIRV-Cross and naga.
///
/// The first three are loaded from env/lib under $SPIREA_PEERS, or else under ~/.cache/spirea-peers.
#[derive(Parser)]
struct Args {
    /// Searched for .spv files, GLSL and WGSL
    folder: PathBuf,
    /// Each job's best round counts
    #[arg(long, default_value = "7")]
    rounds: NonZeroU32,
    /// Run one contest, as in `val`, or for profiling one job alone, as in `val/spirea`
    #[arg(long, value_name = "CONTEST[/JOB]")]
    only: Option<String>,
    /// The spirea that the contests `process` and `batch` start
    #[arg(long, value_name = "PATH", default_value = "target/release/spirea")]
    program: PathBuf,
    /// Only translate the folder with naga, as the contest `batch` has a process do
    #[arg(long, hide = true)]
    naga_to: Option<PathBuf>,
}

fn main() -> Result<()> {
    let args = Args::parse();
    if let Some(outputs) = &args.naga_to {
        return naga_jobs::folder_to_wgsl(&args.folder, outputs);
    }
    let (modules, shaders) = (Module::all_in(&args.folder)?, Shader::all_in(&args.folder)?);
    let wgsl = Wgsl::all_in(&args.folder)?;
    ensure!(
        modules.len() + shaders.len() + wgsl.len() > 0,
        "there is no module or shader in {}",
        args.folder.display()
    );
    let tools = SpirvTools::load().inspect_err(|error| eprintln!("leaving SPIRV-Tools out: {error:#}")).ok();
    let optimizer = SpirvOpt::load().inspect_err(|error| eprintln!("leaving spirv-opt out: {error:#}")).ok();
    let glslang = Glslang::load().inspect_err(|error| eprintln!("leaving glslang out: {error:#}")).ok();
    let cross = SpirvCross::load().inspect_err(|error| eprintln!("leaving SPIRV-Cross out: {error:#}")).ok();
    let mut by_size: Vec<_> = shaders.iter().collect();
    by_size.sort_by_key(|shader| shader.text.len());
    let median = by_size.get(by_size.len() / 2).map_or(&[][..], |&shader| slice::from_ref(shader));

    // A peer may panic on an input, which then is left out.
    panic::set_hook(Box::new(|_| ()));
    let has_batch = !modules.is_empty() && args.only.as_ref().is_none_or(|only| only.starts_with("batch"));
    let folder = has_batch.then(|| Folder::of(modules.iter().filter(|it| contests::both_translate(it)))).transpose()?;
    let chain = || Some((glslang.as_ref()?, optimizer.as_ref()?, cross.as_ref()?));

    let count = run_chosen(contests::on_modules(tools.as_ref(), optimizer.as_ref()), &modules, &args)
        + run_chosen(contests::to_native_targets(cross.as_ref()), &modules, &args)
        + run_chosen(contests::on_shaders(glslang.as_ref(), tools.as_ref()), &shaders, &args)
        + run_chosen(contests::to_every_target(chain()), &shaders, &args)
        + run_chosen(contests::on_wgsl(), &wgsl, &args)
        + run_chosen(contests::in_new_processes(&args.program), median, &args)
        + run_chosen(contests::in_batches(&args.program, &env::current_exe()?), folder.as_slice(), &args);
    ensure!(count != 0, "no job of that name has anything to work on; docs/performance.md lists the jobs");
    Ok(())
}

/// Runs the jobs that the arguments ask for, and returns the number of contests that had one.
fn run_chosen<S: Sample>(mut contests: Vec<Contest<S>>, samples: &[S], args: &Args) -> usize {
    for Contest { name, jobs } in &mut contests {
        jobs.retain(|job| {
            args.only.as_ref().is_none_or(|only| only == name || *only == format!("{name}/{}", job.name))
        });
    }
    contests.retain(|contest| !contest.jobs.is_empty() && !samples.is_empty());
    contests.iter().for_each(|contest| run(contest, samples, args.rounds));
    contests.len()
}

fn run<S: Sample>(contest: &Contest<S>, samples: &[S], rounds: NonZeroU32) {
    let common = done_by_all(&contest.jobs, samples);
    let megabytes = common.iter().map(|sample| sample.bytes().len()).sum::<usize>() as f64 / 1e6;
    let (name, (things, language)) = (contest.name, S::KIND);
    println!("{name}: {} of {} {things}, {megabytes:.3} MB of {language}", common.len(), samples.len());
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
fn done_by_all<'a, S>(jobs: &[Job<S>], samples: &'a [S]) -> Vec<&'a S> {
    let succeeds = |job: &Job<S>, sample| panic::catch_unwind(AssertUnwindSafe(|| (job.run)(sample))).unwrap_or(false);
    samples.iter().filter(|sample| jobs.iter().all(|job| succeeds(job, sample))).collect()
}

fn time<S>(job: &Job<S>, samples: &[&S]) -> Duration {
    let start = Instant::now();
    for sample in samples {
        black_box((job.run)(black_box(sample)));
    }
    start.elapsed()
}
