//! Refuses derivatives outside fragment shaders, and workgroup memory outside compute shaders.

use spirea_back::refusal::UNSUPPORTED_OPERATION;
use spirea_ir::analysis::Usage;
use spirea_ir::{Module, Result, Space, Stage, Value};

use super::derivatives;
use super::uniformity::is_derivative;
use crate::context::Context;

pub(super) fn check_stages(m: &mut Module, cx: &mut Context) -> Result {
    if cx.silenced.contains(&derivatives::RULE) {
        let help = "sample at an explicit level, and take differences of values by hand";
        only_in(m, Stage::Fragment, "derivatives only in fragment shaders", help, is_derivative)?;
    }
    if m.globals.values().iter().any(|global| global.space == Space::Workgroup) {
        only_in(m, Stage::Compute, "workgroup memory only in compute shaders", "use a storage buffer", |m, value| {
            m.global_of(m.arg(value, 0)).is_some_and(|global| m.globals[global].space == Space::Workgroup)
        })?;
    }
    Ok(())
}

/// Refuses the first instruction that `needs_stage` and that an entry point of another stage reaches.
fn only_in(m: &mut Module, stage: Stage, limit: &str, help: &str, needs_stage: fn(&Module, Value) -> bool) -> Result {
    if m.entry_points.iter().all(|entry| entry.stage == stage) {
        return Ok(());
    }
    let is_elsewhere = Usage::of(m).reached_from(m, |other| other != stage);
    let mut found = None;
    m.visit_all(|function, value| {
        if found.is_none() && is_elsewhere[function] && needs_stage(m, value) {
            found = Some(value);
        }
    });
    let Some(value) = found else { return Ok(()) };
    m.origin = m[value].origin;
    Err(m.refuse(UNSUPPORTED_OPERATION, format_args!("WGSL has {limit}")).help(help))
}
