//! The stages, the execution modes and the overrides that WGSL has.

use spirea_ir::refusal::UNSUPPORTED_ENTRY_POINT;
use spirea_ir::{Admission, EntryPoint, ExecutionMode, Module, Result, Stage};

use crate::options::Options;

pub(crate) fn admission(options: &Options) -> Admission {
    Admission { check_entry_point, has_override_width: |bits| bits == 32, keeps_prints: options.debug_printf }
}

/// What WGSL does anyway, promises that it needs no word for, and what a pass sees to.
const MODES: [ExecutionMode; 8] = [
    ExecutionMode::OriginUpperLeft,
    ExecutionMode::DepthReplacing,
    ExecutionMode::DepthGreater,
    ExecutionMode::DepthLess,
    ExecutionMode::DepthUnchanged,
    ExecutionMode::LocalSizeHint,
    ExecutionMode::LocalSizeHintId,
    ExecutionMode::EarlyFragmentTests,
];

fn check_entry_point(m: &mut Module, entry: &EntryPoint) -> Result {
    if let Stage::Other(model) = entry.stage {
        m.origin = entry.origin;
        let error = m.refuse(UNSUPPORTED_ENTRY_POINT, format_args!("{model} shaders have no translation"));
        return Err(error.help("do this stage's work in a compute shader"));
    }
    let Some(mode) = entry.modes.iter().find(|mode| !MODES.contains(&mode.kind)) else { return Ok(()) };
    m.origin = mode.origin;
    let error = m.refuse(UNSUPPORTED_ENTRY_POINT, format_args!("the {} execution mode has no translation", mode.kind));
    Err(error.help("remove the qualifier that gives it"))
}
