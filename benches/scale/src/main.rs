//! Measures how time and memory grow with the input, what a large module takes, and what a refusal takes.
//!
//! Arguments choose the rows whose names contain them. `$KEEP` names a folder to save each input in.

mod axes;
mod cost;
#[path = "../../../crates/spirea/tests/generate/mod.rs"]
mod generate;

use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;
use std::{env, fs};

use crate::axes::{AXES, Axis, LARGE_MODULES};
use crate::cost::{Cost, Growth, Work};
use crate::generate::limits::{LIMITS, Limit};
use crate::generate::{Command, Template};

const SCALE: usize = 10;

/// The most that time and memory may grow when the input grows ten times.
const MAX_GROWTH: f64 = 13.0;
const LARGE_MODULE_BYTES: usize = 50_000_000;
/// The most memory for validating a large module, as a multiple of its size, with the module itself.
const MAX_MEMORY_FACTOR: f64 = 4.0;
const MAX_REFUSAL: Cost = Cost { time: Duration::from_secs(1), bytes: 256_000_000 };

/// How long a cell is measured, and how long anew if that would mark it.
const FIRST_LOOK: Duration = Duration::from_millis(50);
const SECOND_LOOK: Duration = Duration::from_secs(1);

const COLUMNS: [&str; 13] =
    ["compile", "as", "val", "opt", "wgsl", "msl", "hlsl", "glsl", "reflect", "dis", "nested", "listing", "cfg"];
/// Those of the columns that take a module.
const COMMANDS: [Command; 11] = [
    Command::Val,
    Command::Opt,
    Command::Wgsl,
    Command::Msl,
    Command::Hlsl,
    Command::Glsl,
    Command::Reflect,
    Command::Dis,
    Command::Nested,
    Command::Listing,
    Command::Cfg,
];

fn main() -> ExitCode {
    cost::keep_freed_memory();
    let filters: Vec<_> = env::args().skip(1).collect();
    let is_chosen = |name: &str| filters.is_empty() || filters.iter().any(|filter| name.contains(filter));
    let failures = generate::on_a_small_stack("scale", || {
        println!("Growth of time/memory from the size to ten times the size, and the longest time there");
        print_row("", "size", COLUMNS.map(str::to_owned));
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

/// One size of an axis, in the form that each command takes.
struct Input {
    template: Template,
    source: Option<String>,
    assembly: Option<String>,
    module: Option<Vec<u32>>,
}

impl Input {
    fn new(axis: &Axis, size: usize) -> Self {
        let (template, text) = (axis.template, axis.template.text(size));
        keep(axis, &text);
        // The axes of WGSL are about its compiler, and others have the same shapes for the later commands.
        let module = if let Template::WgslSource(_) = template { None } else { template.build(&text).ok() };
        let (source, assembly) = match template {
            Template::Assembly(_) => (None, Some(text)),
            _ => (Some(text), module.as_deref().map(|module| Command::Dis.text(module))),
        };
        Self { template, source, assembly, module }
    }

    /// The work of each column. A command that has no input has none.
    fn columns(&self) -> Vec<Option<Work<'_>>> {
        let mut columns = vec![
            self.source.as_ref().map(|text| Box::new(move || self.template.build(text).map(drop)) as Work<'_>),
            self.assembly.as_ref().map(|text| Box::new(move || generate::assemble(text).map(drop)) as Work<'_>),
        ];
        columns.extend(
            COMMANDS.map(|command| {
                self.module.as_ref().map(|module| Box::new(move || command.discard(module)) as Work<'_>)
            }),
        );
        columns
    }
}

fn keep(axis: &Axis, text: &str) {
    let extension = match axis.template {
        Template::Compute(_) => "comp",
        Template::Vertex(_) => "vert",
        Template::Fragment(_) => "frag",
        Template::WgslSource(_) => "wgsl",
        Template::Assembly(_) => "spvasm",
    };
    if let Some(folder) = env::var_os("KEEP") {
        fs::write(Path::new(&folder).join(axis.name.replace(' ', "-")).with_extension(extension), text).unwrap();
    }
}

fn grows_linearly(axis: &Axis) -> bool {
    let (small, large) = (Input::new(axis, axis.size), Input::new(axis, axis.size * SCALE));
    let (mut passes, mut longest, mut refusals) = (true, Duration::ZERO, Vec::new());
    let mut cells = Vec::new();
    for (small, large) in small.columns().into_iter().zip(large.columns()) {
        let Some((small, large)) = small.zip(large) else {
            cells.push(String::new());
            continue;
        };
        let is_fine = |growth: &Growth| {
            // A refusal is other work than a translation, and has a bound of its own.
            let is_cheap =
                growth.time.max(growth.memory) <= MAX_GROWTH || growth.crosses_limit && is_cheap_refusal(&growth.large);
            is_cheap && growth.error.is_none_or(|code| axis.refusals.contains(&code))
        };
        let first = cost::growth(&small, &large, FIRST_LOOK);
        let growth = if is_fine(&first) { first } else { cost::growth(&small, &large, SECOND_LOOK) };
        cells.push(format!("{:.1}/{:.1}{}", growth.time, growth.memory, mark(is_fine(&growth))));
        refusals.extend(growth.error.filter(|code| !refusals.contains(code)));
        (passes, longest) = (passes && is_fine(&growth), longest.max(growth.large.time));
    }
    print_row(axis.name, axis.size, cells.into_iter().chain([format!("{longest:.1?} {}", refusals.join(" "))]));
    passes
}

fn validates_in_little_memory(axis: &Axis) -> bool {
    let build = |size| axis.template.build(&axis.template.text(size)).unwrap();
    let bytes_per_step = (build(2 * axis.size).len() - build(axis.size).len()) * 4 / axis.size;
    let module = build(LARGE_MODULE_BYTES.div_ceil(bytes_per_step));
    let (cost, result) = cost::once(|| Command::Val.discard(&module));
    let factor = 1.0 + cost.bytes as f64 / size_of_val(&*module) as f64;
    let passes = result.is_ok() && factor <= MAX_MEMORY_FACTOR;
    let verdict = result.err().map(|error| error.diagnostics()[0].message().to_owned()).unwrap_or_default();
    print_row(axis.name, "", [format!("{factor:.2}{}", mark(passes)), format!("{:.0?}", cost.time), verdict]);
    passes
}

fn is_refused_cheaply(limit: &Limit) -> bool {
    let (cost @ Cost { time, bytes }, result) = cost::once(limit.prepare(limit.sizes[1]));
    let passes = result.is_err_and(|it| limit.is_named_by(&it)) && is_cheap_refusal(&cost);
    let cells = [format!("{time:.1?}"), format!("{:.1} MB", bytes as f64 / 1e6), mark(passes).to_owned()];
    print_row(limit.name, limit.sizes[1], cells);
    passes
}

fn is_cheap_refusal(cost: &Cost) -> bool {
    cost.time <= MAX_REFUSAL.time && cost.bytes <= MAX_REFUSAL.bytes
}

fn mark(passes: bool) -> &'static str {
    if passes { "" } else { "!" }
}

fn print_row(name: &str, size: impl std::fmt::Display, cells: impl IntoIterator<Item = String>) {
    let cells: String = cells.into_iter().map(|cell| format!("{cell:<11} ")).collect();
    println!("{name:<34}{size:>9}  {}", cells.trim_end());
}
