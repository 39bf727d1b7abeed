//! What the work on one input comes to.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use serde_json::value::RawValue;
use spirea::Diagnostic;
use spirea::tool::{Fault, printable};
use spirea::wgsl::SourceMap;

use super::contents::Contents;
use crate::status::Status;

pub(super) type Outcome = Result<Product, Failure>;

/// What a command made of an input.
#[derive(Default)]
pub(crate) struct Product {
    pub(crate) output: Option<Contents>,
    /// The contents of the second file, if the batch writes one.
    pub(crate) companion: Option<Contents>,
    /// The `reflection` field of the JSON line.
    pub(crate) reflection: Option<Box<RawValue>>,
    pub(crate) source_map: Option<SourceMap>,
    /// The files of a manifest's shader, which have been written.
    pub(crate) files: Vec<String>,
    pub(crate) warnings: Vec<Diagnostic>,
}

impl Product {
    pub(crate) fn of(output: impl Into<Contents>) -> Self {
        Self { output: Some(output.into()), ..Self::default() }
    }

    pub(crate) fn of_words(words: &[u32]) -> Self {
        Self::of(words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>())
    }
}

/// Why a command made nothing of an input.
#[derive(Clone)]
pub(crate) struct Failure {
    pub(super) status: Status,
    pub(crate) diagnostics: Vec<Diagnostic>,
}

impl Failure {
    pub(super) fn new(status: Status, fault: Fault, message: &str, help: Option<&str>) -> Self {
        Self { status, diagnostics: vec![fault.diagnostic(&printable(message), help)] }
    }

    pub(crate) fn io(message: &str) -> Self {
        Self::new(Status::Error, Fault::Io, message, None)
    }

    /// For what another tool's command line asks of a valid input.
    pub(crate) fn unsupported(message: &str, help: &str) -> Self {
        Self::new(Status::Unsupported, Fault::StandIn, message, Some(help))
    }

    /// What this failure of the input `name` means for an input that goes with it.
    pub(super) fn of_partner(&self, name: &str) -> Self {
        Self::new(self.status, Fault::Skipped, &format!("this input goes with `{name}`, which failed"), None)
    }
}

impl From<spirea::Error> for Failure {
    fn from(error: spirea::Error) -> Self {
        Self { status: error.kind().into(), diagnostics: error.into_diagnostics() }
    }
}

thread_local! {
    static IS_CATCHING: Cell<bool> = const { Cell::new(false) };
    static LAST_PANIC: Cell<String> = const { Cell::new(String::new()) };
}

/// Turns a panic into a failure, so that it is reported in its place and costs the batch only one input.
pub(super) fn catching_panics<T>(work: impl FnOnce() -> T) -> Result<T, Failure> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            LAST_PANIC.set(panic.to_string().replace('\n', " "));
            if !IS_CATCHING.get() || std::env::var_os("RUST_BACKTRACE").is_some_and(|wanted| wanted != "0") {
                usual(panic);
            }
        }));
    });

    IS_CATCHING.set(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    IS_CATCHING.set(false);
    result.map_err(|_| {
        let help = "this is a fault in spirea; please report it, with the input";
        Failure::new(Status::Internal, Fault::Panic, &format!("spirea {}", LAST_PANIC.take()), Some(help))
    })
}
