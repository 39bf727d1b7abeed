//! Runs SPIR-V on Vulkan and its translation on WebGPU or OpenGL, and compares the results. See docs/execution-test.md.

mod cases;
mod compare;
mod format;
mod host;
mod job;
mod launch;
mod memory;
mod opengl;
mod plan;
mod reflection;
mod report;
mod runner;
mod stated;
mod tester;
mod tools;
mod undefined;
mod vulkan;

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::Duration;
use std::{env, fs};

use anyhow::{Result, ensure};
use clap::Parser;

use crate::cases::Case;
use crate::compare::Evidence;
use crate::report::Report;
use crate::runner::Runner;
use crate::stated::Checker;
use crate::tester::{Rival, Tester, Verdict};
use crate::tools::Tools;

const HERE: &str = env!("CARGO_MANIFEST_DIR");

#[derive(Parser)]
#[command(about)]
struct Args {
    /// Modules, GLSL, WGSL or assembly, or folders to search
    #[arg(required_unless_present_any = ["serve_vulkan", "serve_opengl"])]
    inputs: Vec<PathBuf>,
    /// Compare each module with the one of the same name in DIR, on Vulkan alone
    #[arg(long, value_name = "DIR")]
    against: Option<PathBuf>,
    /// Compare each module with its GLSL on OpenGL, and not with its WGSL
    #[arg(long, conflicts_with_all = ["against", "stated", "keep"])]
    opengl: bool,
    /// Check the results that each source states at its top, with spirea as its compiler
    #[arg(long, conflicts_with_all = ["against", "also_optimized", "edit", "options"])]
    stated: bool,
    /// Test only the kernels that this table names, with the parameters that it gives
    #[arg(long, value_name = "FILE", conflicts_with = "stated")]
    launches: Option<PathBuf>,
    /// Save each translation that passes, with its reflection
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
    /// Test each module as `spirv-opt -O` leaves it, too
    #[arg(long, conflicts_with = "against")]
    also_optimized: bool,
    /// Replace text in each translation, to see whether the test notices
    #[arg(long, num_args = 2, value_names = ["FROM", "TO"], allow_hyphen_values = true, conflicts_with = "against")]
    edit: Option<Vec<String>>,
    /// Fail unless every module is compared and writes something finite
    #[arg(long)]
    require_all: bool,
    /// Test only every Nth module
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
    every: u16,
    /// How many sets of data each module runs on
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..))]
    seeds: u16,
    /// When to give up on one run
    #[arg(long, value_name = "SECONDS", default_value_t = 60)]
    timeout: u64,
    /// Print a line for every module, not only for those that fail
    #[arg(long, short)]
    verbose: bool,
    /// The program to test [default: the workspace's debug build]
    #[arg(long, value_name = "FILE", env = "SPIREA")]
    spirea: Option<PathBuf>,
    /// Where the reference tools are installed [default: ~/.cache/spirea-peers]
    #[arg(long, value_name = "DIR", env = "SPIREA_PEERS")]
    peers: Option<PathBuf>,
    /// Where to keep caches, logs and the files of each failure [default: spirea-gpu-test in the temporary folder]
    #[arg(long, value_name = "DIR")]
    work: Option<PathBuf>,
    /// Further options for `spirea wgsl` or `spirea glsl`
    #[arg(last = true)]
    options: Vec<String>,
    #[arg(long, hide = true)]
    serve_vulkan: bool,
    #[arg(long, hide = true)]
    serve_opengl: bool,
}

fn main() -> ExitCode {
    let args = Args::parse();
    let outcome = match args {
        Args { serve_vulkan: true, .. } => vulkan::serve().map(|()| true),
        Args { serve_opengl: true, .. } => opengl::serve().map(|()| true),
        Args { stated: true, .. } => check_stated(&args),
        _ => test_all(&args),
    };
    match outcome {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}

fn test_all(args: &Args) -> Result<bool> {
    let mut cases = Vec::new();
    for input in &args.inputs {
        let found = args.launches.as_ref().map_or_else(|| cases::find(input), |table| launch::cases(table, input))?;
        for mut case in found.into_iter().filter(|it| !args.opengl || it.suits_opengl()).step_by(args.every.into()) {
            case.options.extend_from_slice(&args.options);
            let optimized = args.also_optimized.then(|| Case { is_optimized: true, ..case.clone() });
            cases.extend([case].into_iter().chain(optimized));
        }
    }
    let mut tester = tester(args)?;
    let (mut report, mut has_passed, mut has_compared) = (Report::default(), true, false);
    for case in &cases {
        let folder = tester.tools.folder_for(&case.name())?;
        let verdict = tester.test(case, &folder)?;
        let passes = match verdict {
            Verdict::Same(Evidence::Blank) | Verdict::SameIfDefined | Verdict::Skipped(_) => !args.require_all,
            Verdict::Same(_) | Verdict::SameButForRounding => true,
            Verdict::Differs(_) | Verdict::Failed(_) => false,
        };
        if args.verbose || !passes {
            let (word, detail) = report::describe(&verdict);
            println!("{word:8}{}: {}", case.name(), detail.replace('\n', "\n          "));
        }
        if passes {
            tester.tools.finish_with(&folder)?;
        }
        has_passed &= passes;
        has_compared |= !matches!(verdict, Verdict::Skipped(_));
        report.add(&verdict);
    }
    report.print();
    let work = tester.tools.work.display();
    ensure!(has_compared, "no module was compared; the runners' logs are in {work}");
    if !has_passed {
        println!("The files of each failure are in {work}/cases.");
    }
    Ok(has_passed)
}

fn check_stated(args: &Args) -> Result<bool> {
    let (tools, [vulkan, dawn]) = tools_and_runners(args)?;
    Checker { tools, vulkan, dawn }.check_all(&args.inputs, args.verbose)
}

/// The runners are Vulkan's and that of the translation. Neither starts until it is asked to run something.
fn tools_and_runners(args: &Args) -> Result<(Tools, [Runner; 2])> {
    let default_peers = || env::home_dir().unwrap_or_default().join(".cache/spirea-peers");
    let tools = Tools {
        spirea: args.spirea.clone().unwrap_or_else(|| Path::new(HERE).join("../target/debug/spirea")),
        environment: args.peers.clone().unwrap_or_else(default_peers).join("env"),
        work: args.work.clone().unwrap_or_else(|| env::temp_dir().join("spirea-gpu-test")),
        keep: args.keep.clone(),
    };
    fs::create_dir_all(&tools.work)?;
    let command = |program: &Path, argument: &Path| {
        let mut command = Command::new(program);
        command.arg(argument);
        command
    };
    let own = env::current_exe()?;
    let vulkan = tools.on_lavapipe(command(&own, "--serve-vulkan".as_ref()), "vulkan.log")?;
    let other = if args.opengl {
        tools.on_llvmpipe(command(&own, "--serve-opengl".as_ref()), "opengl.log")?
    } else {
        tools.on_lavapipe(command("node".as_ref(), &Path::new(HERE).join("dawn/serve.mjs")), "dawn.log")?
    };
    Ok((tools, [vulkan, other].map(|command| Runner::new(command, Duration::from_secs(args.timeout)))))
}

fn tester(args: &Args) -> Result<Tester> {
    let (tools, [vulkan, runner]) = tools_and_runners(args)?;
    let rival = match &args.against {
        Some(folder) => Rival::Folder(folder.clone()),
        None => Rival::Translation {
            runner: Box::new(runner),
            extension: if args.opengl { "glsl" } else { "wgsl" },
            edit: args.edit.clone().and_then(|texts| texts.try_into().ok()),
        },
    };
    Ok(Tester { tools, vulkan, rival, seeds: args.seeds.into() })
}
