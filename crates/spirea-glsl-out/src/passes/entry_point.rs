//! A GLSL shader has one entry point.

use spirea_back::admission::check_entry_point;
use spirea_diagnostic::Diagnostic;
use spirea_ir::refusal::UNSUPPORTED_ENTRY_POINT;
use spirea_ir::{Edit, EntryPoint, ExecutionMode, Module, Op, Result, Stage};

use crate::context::Context;
use crate::features::Feature;
use crate::options::ShaderStage;

/// Those that GLSL has beyond the common ones.
pub(crate) const MODES: &[ExecutionMode] = &[ExecutionMode::PostDepthCoverage, ExecutionMode::StencilRefReplacingEXT];

pub(super) fn choose_entry_point(m: &mut Module, cx: &mut Context) -> Result {
    let is_chosen = |entry: &EntryPoint| cx.options.stage.is_none_or(|it| ShaderStage::of(entry.stage) == Some(it));
    let mut chosen = m.entry_points.iter().filter(|entry| is_chosen(entry));
    let (Some(entry), is_open) = (chosen.next().cloned(), chosen.next().is_some()) else { return Err(refuse(m)) };
    if is_open {
        // To stop here would repeat the refusal for each one that the next attempts leave out.
        let refusal = refuse(m);
        m.refusals.push(refusal);
    }
    check_entry_point(m, &entry, MODES)?;
    m.origin = entry.origin;
    if entry.stage == Stage::Compute {
        cx.features.need(m, Feature::Compute);
    }
    for mode in &entry.modes {
        m.origin = mode.origin;
        match mode.kind {
            ExecutionMode::EarlyFragmentTests => cx.features.need(m, Feature::EarlyTests),
            ExecutionMode::PostDepthCoverage => cx.features.need(m, Feature::PostDepthCoverage),
            _ => {}
        }
    }
    if m.entry_points.len() > 1 {
        m.functions[entry.function].entry_point = Some(0);
        m.entry_points = vec![entry];
        m.order_calls();
    }
    Ok(())
}

#[cold]
fn refuse(m: &mut Module) -> Diagnostic {
    let describe = |it: &EntryPoint| format!("`{}` ({})", m.text(it.name), format!("{:?}", it.stage).to_lowercase());
    let all: Vec<_> = m.entry_points.iter().map(describe).collect();
    m.origin = m.entry_points.first().map_or(0, |entry| entry.origin);
    let message =
        format_args!("a GLSL shader has one entry point, and the options do not pick one of {}", all.join(", "));
    m.refuse(UNSUPPORTED_ENTRY_POINT, message).help("choose one by its name, and if need be by its stage")
}

/// Builds something wherever the entry point returns.
pub(super) fn at_each_exit(m: &mut Module, has_returns: bool, build: impl Fn(&mut Module)) {
    let EntryPoint { function, origin, .. } = m.entry_points[0];
    let body = m.functions[function].body;
    if has_returns {
        m.rewrite(body, |m, value| {
            if m.op(value) == Op::Return && !m.is_overgrown() {
                build(m);
            }
            Edit::Keep
        });
    }
    if m.blocks[body].last().is_none_or(|&last| !m.op(last).is_jump()) {
        m.origin = origin;
        m.append(body, build);
    }
}

/// Builds something before all else that the entry point does.
pub(super) fn at_start(m: &mut Module, build: impl FnOnce(&mut Module)) {
    m.prepend(m.functions[m.entry_points[0].function].body, build);
}
