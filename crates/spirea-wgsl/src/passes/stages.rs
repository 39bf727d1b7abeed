//! Refuses derivatives outside fragment shaders, and workgroup memory outside compute shaders.

use super::prelude::*;

pub(super) fn check_stages(m: &mut Module, cx: &mut Context<'_>) -> Result {
    if cx.silenced.contains(&"derivative_uniformity") {
        let help = "sample at an explicit level, and take differences of values by hand";
        only_in(m, Stage::Fragment, "derivatives only in fragment shaders", help, |m, value| match m.op(value) {
            Op::Math(math) => math.is_derivative(),
            Op::Intrinsic(id) => m.effects(value) == Effects::CONVERGES && m.intrinsics[id].name.starts_with("texture"),
            _ => false,
        })?;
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
    let others: Vec<_> = m.entry_points.iter().filter(|it| it.stage != stage).map(|it| it.function).collect();
    if others.is_empty() {
        return Ok(());
    }
    let (usage, mut found) = (Usage::of(m), None);
    let reached: Vec<_> = others.into_iter().map(|entry| usage.reached_from(m, entry)).collect();
    m.visit_all(|function, value| {
        if found.is_none() && needs_stage(m, value) && reached.iter().any(|is_reached| is_reached[function]) {
            found = Some(value);
        }
    });
    let Some(value) = found else { return Ok(()) };
    m.origin = m[value].origin;
    Err(m.refuse(UNSUPPORTED_OPERATION, format_args!("WGSL has {limit}")).help(help))
}
