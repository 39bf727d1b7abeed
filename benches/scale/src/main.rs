//! Measures how time and memory grow with the input, what a large module takes, and what a refusal takes.
//!
//! Arguments choose the rows whose names contain them. `$KEEP` names a folder to save each input in.

mod axes;
#[path = "../../../crates/spirea/tests/generate/mod.rs"]
mod generate;

use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;
use std::{env, fs};

use cpu_time::ThreadTime;
use peak_alloc::PeakAlloc;
use spirea::Error;

use crate::axes::{AXES, Axis, LARGE_MODULES};
use crate::generate::limits::{LIMITS, Limit};
use crate::generate::{Command, Template};

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

/// The most that time and memory may grow when the input grows ten times.
const MAX_GROWTH: f64 = 13.0;
const LARGE_MODULE_BYTES: usize = 50_000_000;
/// The most memory for validating a large module, as a multiple of its size, with the module itself.
const MAX_MEMORY_FACTOR: f64 = 4.0;
const MAX_REFUSAL: Cost = Cost { time: Duration::from_secs(1), bytes: 256_000_000 };

/// A measurement is repeated until it has taken this long, and its best round counts.
const TIME_FOR_ROUNDS: Duration = Duration::from_millis(40);

const COMMANDS: [Command; 5] = [Command::Val, Command::Wgsl, Command::Reflect, Command::Dis, Command::Listing];

#[derive(Clone, Copy)]
struct Cost {
    time: Duration,
    /// The peak of the heap, above what was on it before.
    bytes: usize,
}

fn main() -> ExitCode {
    let filters: Vec<_> = env::args().skip(1).collect();
    let is_chosen = |name: &str| filters.is_empty() || filters.iter().any(|filter| name.contains(filter));
    let failures = generate::on_a_small_stack("scale", || {
        println!("Growth of time/memory from the size to ten times the size, and the longest time there");
        print_row("", "size", ["compile", "as", "val", "wgsl", "reflect", "dis", "listing"].map(str::to_owned));
        let mut passes: Vec<_> = AXES.iter().filter(|it| is_chosen(it.name)).map(grows_linearly).collect();
        println!("\nMemory for validating 50 MB, as a multiple of that");
        passes.extend(LARGE_MODULES.iter().filter(|it| is_chosen(it.name)).map(validates_in_little_memory));
        println!("\nRefusals past a limit");
        passes.extend(LIMITS.iter().filter(|it| is_chosen(it.name)).map(is_refused_cheaply));
        passes.into_iter().filter(|&passes| !passes).count()
    });
    println!("\n{failures} rows are marked with `!`");
    ExitCode::from(u8::from(failures != 0))
}

/// The cost of the work, with the wording of its error as part of it.
fn measure<T>(work: impl Fn() -> Result<T, Error>) -> (Cost, Result<T, Error>) {
    let (mut best, first_start) = (Duration::MAX, ThreadTime::now());
    loop {
        let before = HEAP.current_usage();
        HEAP.reset_peak_usage();
        let start = ThreadTime::now();
        let result = work().inspect_err(|error| drop(error.to_string()));
        best = best.min(start.elapsed());
        if first_start.elapsed() >= TIME_FOR_ROUNDS {
            return (Cost { time: best, bytes: HEAP.peak_usage() - before }, result);
        }
    }
}

/// For each column, the cost and the code of the error. A command that has no input has neither.
fn costs(axis: &Axis, size: usize) -> Vec<Option<(Cost, Option<&'static str>)>> {
    fn outcome<T>((cost, result): &(Cost, Result<T, Error>)) -> Option<(Cost, Option<&'static str>)> {
        Some((*cost, result.as_ref().err().map(|error| error.diagnostics()[0].code())))
    }
    let text = axis.template.text(size);
    keep(axis, &text);
    let built = measure(|| axis.template.build(&text));
    let mut row = match (axis.template, &built.1) {
        (Template::Assembly(_), _) => vec![None, outcome(&built)],
        (_, Err(_)) => vec![outcome(&built), None],
        (_, Ok(module)) => {
            let assembly = String::from_utf8(Command::Dis.run(module).unwrap()).unwrap();
            vec![outcome(&built), outcome(&measure(|| generate::assemble(&assembly)))]
        }
    };
    row.extend(COMMANDS.map(|command| built.1.as_ref().ok().and_then(|it| outcome(&measure(|| command.run(it))))));
    row
}

fn keep(axis: &Axis, text: &str) {
    let extension = match axis.template {
        Template::Compute(_) => "comp",
        Template::Vertex(_) => "vert",
        Template::Fragment(_) => "frag",
        Template::Assembly(_) => "spvasm",
    };
    if let Some(folder) = env::var_os("KEEP") {
        fs::write(Path::new(&folder).join(axis.name.replace(' ', "-")).with_extension(extension), text).unwrap();
    }
}

fn grows_linearly(axis: &Axis) -> bool {
    let (small, large) = (costs(axis, axis.size), costs(axis, axis.size * 10));
    let (mut passes, mut longest, mut refusals) = (true, Duration::ZERO, Vec::new());
    let mut cells = Vec::new();
    for (small, large) in small.into_iter().zip(large) {
        let (Some((small, _)), Some((large, error))) = (small, large) else {
            cells.push(String::new());
            continue;
        };
        let (time, memory) = (large.time.div_duration_f64(small.time), large.bytes as f64 / small.bytes as f64);
        let is_fine = time.max(memory) <= MAX_GROWTH && error.is_none_or(|code| axis.refusal == Some(code));
        cells.push(format!("{time:.1}/{memory:.1}{}", mark(is_fine)));
        refusals.extend(error.filter(|code| !refusals.contains(code)));
        (passes, longest) = (passes && is_fine, longest.max(large.time));
    }
    print_row(axis.name, axis.size, cells.into_iter().chain([format!("{longest:.1?} {}", refusals.join(" "))]));
    passes
}

fn validates_in_little_memory(axis: &Axis) -> bool {
    let build = |size| axis.template.build(&axis.template.text(size)).unwrap();
    let bytes_per_step = (build(2 * axis.size).len() - build(axis.size).len()) * 4 / axis.size;
    let module = build(LARGE_MODULE_BYTES.div_ceil(bytes_per_step));
    let (cost, result) = measure(|| Command::Val.run(&module));
    let factor = 1.0 + cost.bytes as f64 / size_of_val(&*module) as f64;
    let passes = result.is_ok() && factor <= MAX_MEMORY_FACTOR;
    let verdict = result.err().map(|error| error.diagnostics()[0].message().to_owned()).unwrap_or_default();
    print_row(axis.name, "", [format!("{factor:.2}{}", mark(passes)), format!("{:.0?}", cost.time), verdict]);
    passes
}

fn is_refused_cheaply(limit: &Limit) -> bool {
    let (Cost { time, bytes }, result) = measure(limit.prepare(limit.sizes[1]));
    let passes =
        result.is_err_and(|it| limit.is_named_by(&it)) && time <= MAX_REFUSAL.time && bytes <= MAX_REFUSAL.bytes;
    let cells = [format!("{time:.1?}"), format!("{:.1} MB", bytes as f64 / 1e6), mark(passes).to_owned()];
    print_row(limit.name, limit.sizes[1], cells);
    passes
}

fn mark(passes: bool) -> &'static str {
    if passes { "" } else { "!" }
}

fn print_row(name: &str, size: impl std::fmt::Display, cells: impl IntoIterator<Item = String>) {
    let cells: String = cells.into_iter().map(|cell| format!("{cell:<11} ")).collect();
    println!("{name:<34}{size:>9}  {}", cells.trim_end());
}
