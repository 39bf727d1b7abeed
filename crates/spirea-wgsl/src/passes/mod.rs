//! The passes, in the order in which they run.

mod arithmetic;
mod barriers;
mod complete;
mod constant_expressions;
mod device_barriers;
mod handles;
mod images;
mod interface;
mod lengths;
mod memory;
mod precise;
mod resource_arrays;
mod shared_access;
mod short_circuit;
mod stages;
mod stops;
mod subgroups;
mod support;
mod tables;
mod uniform_loads;
mod uniformity;
mod unit_axes;
mod value_sizes;
mod variable_causes;

use spirea_ir::passes::*;
use spirea_ir::{Module, Result};

use crate::context::Context;

/// What every pass imports.
mod prelude {
    pub(super) use spirea_ir::analysis::*;
    pub(super) use spirea_ir::*;

    pub(super) use crate::context::*;
    pub(super) use crate::intrinsics::{Helper, call};
    pub(super) use crate::refusal::*;
    pub(super) use crate::{Approximation, Part, Source};
}

pub(crate) enum Pass {
    /// Needs nothing but the IR, and cannot fail.
    Plain(fn(&mut Module)),
    Full(fn(&mut Module, &mut Context<'_>) -> Result),
}

use Pass::{Full, Plain};

pub(crate) const ALL: &[(&str, Pass)] = &[
    // Structure: afterwards each access names its variable, and nothing is left that the shader does not need.
    ("unnest", Full(|m, _| unnest_branches(m))),
    ("specialize-calls", Full(|m, _| specialize_calls(m))),
    ("pass-by-value", Plain(pass_by_value)),
    ("fallthrough", Plain(lower_fallthrough)),
    ("tidy", Plain(tidy_control_flow)),
    ("short-circuit", Plain(short_circuit::rebuild_short_circuits)),
    ("unit-axes", Plain(unit_axes::simplify_unit_axes)),
    ("dead-code", Plain(remove_dead_code)),
    ("lengths", Plain(lengths::lower_specialized_lengths)),
    ("support", Full(support::check_support)),
    // What WGSL does in another way.
    ("device-barriers", Full(device_barriers::check_device_barriers)),
    ("stops", Full(stops::lower_stops)),
    ("resource-arrays", Full(resource_arrays::split_resource_arrays)),
    ("handles", Full(handles::lower_handles)),
    ("subgroups", Full(subgroups::lower_subgroups)),
    ("interface", Full(interface::lower_interface)),
    ("memory", Full(memory::lower_memory)),
    ("shared-access", Full(shared_access::widen_shared_access)),
    ("promote", Plain(promote_variables)),
    ("precise", Full(precise::keep_precise_operations)),
    ("arithmetic", Full(arithmetic::lower_arithmetic)),
    ("tables", Plain(tables::split_long_tables)),
    // WGSL's own rules.
    ("stages", Full(stages::check_stages)),
    ("exits", Plain(lower_long_exits)),
    ("complete", Plain(complete::complete_control_flow)),
    ("dead-code", Plain(remove_dead_code)),
    ("hoist", Plain(hoist_escaping_values)),
    ("value-sizes", Full(|m, _| value_sizes::check_value_sizes(m))),
    ("constant-expressions", Full(constant_expressions::defer_constant_expressions)),
    ("barriers", Full(barriers::lower_barriers)),
    ("guarded-short-circuit", Plain(short_circuit::rebuild_guarded_short_circuits)),
];

pub(crate) fn run(m: &mut Module, cx: &mut Context<'_>, passes: &[(&str, Pass)]) -> Result {
    verify(m, "import");
    for (name, pass) in passes {
        match pass {
            Plain(pass) => pass(m),
            Full(pass) => pass(m, cx)?,
        }
        m.check_growth()?;
        verify(m, name);
    }
    Ok(())
}

fn verify(m: &Module, after: &str) {
    if cfg!(debug_assertions)
        && let Err(fault) = spirea_ir::verify(m)
    {
        panic!("the IR is malformed after {after}: {fault}");
    }
}
