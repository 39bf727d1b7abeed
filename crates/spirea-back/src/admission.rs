//! Refuses the stages and the execution modes that a target lacks.

use spirea_ir::refusal::UNSUPPORTED_ENTRY_POINT;
use spirea_ir::{EntryPoint, ExecutionMode, Module, Result, Stage};

/// What every target does anyway, promises that it may ignore, and what it must see to in any case.
const COMMON_MODES: [ExecutionMode; 8] = [
    ExecutionMode::OriginUpperLeft,
    ExecutionMode::DepthReplacing,
    ExecutionMode::DepthGreater,
    ExecutionMode::DepthLess,
    ExecutionMode::DepthUnchanged,
    ExecutionMode::LocalSizeHint,
    ExecutionMode::LocalSizeHintId,
    ExecutionMode::EarlyFragmentTests,
];

/// Admits vertex, fragment and compute shaders, with the common modes and the target's `own`.
pub fn check_entry_point(m: &mut Module, entry: &EntryPoint, own: &[ExecutionMode]) -> Result {
    if let Stage::Other(model) = entry.stage {
        m.origin = entry.origin;
        let error = m.refuse(UNSUPPORTED_ENTRY_POINT, format_args!("{model} shaders have no translation"));
        return Err(error.help("do this stage's work in a compute shader"));
    }
    let is_lacking = |kind| !COMMON_MODES.contains(kind) && !own.contains(kind);
    let Some(mode) = entry.modes.iter().find(|mode| is_lacking(&mode.kind)) else { return Ok(()) };
    m.origin = mode.origin;
    let error = m.refuse(UNSUPPORTED_ENTRY_POINT, format_args!("the {} execution mode has no translation", mode.kind));
    Err(error.help("remove the qualifier that gives it"))
}
