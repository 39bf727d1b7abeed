//! The passes, in the order in which they run.

mod arithmetic;
mod atomics;
mod barriers;
mod bitcasts;
mod carried_vectors;
mod constants;
mod doubles;
mod endless_loops;
mod floats;
mod images;
mod indexing;
mod interface;
mod limits;
mod memory;
mod precise;
mod ray_queries;
mod support;
mod waves;

use spirea_back::lower::flow::{FlowRules, lower_flow};
use spirea_back::lower::numbers::{lower_numbers, widen_indices};
use spirea_back::lower::short_circuit::rebuild_short_circuits;
use spirea_back::lower::stops::{STOPS, lower_stops_before_faults};
use spirea_back::lower::workgroup_memory::zero_workgroup_memory;
use spirea_back::lower::wrapping::wrap_signed_arithmetic;
use spirea_back::runner::Pass;
use spirea_back::runner::Pass::{Full, Plain, With};
use spirea_ir::passes::{
    drop_unread_residency, hoist_escaping_values, lower_choices, lower_fallthrough, lower_long_exits, pass_by_value,
    promote_variables, remove_dead_code, specialize_calls, tidy_control_flow, unnest_branches,
};
use spirea_ir::{Has, Module, Result};

use crate::context::Context;

const OTHER_INTEGERS: Has = Has::NARROW_INTEGER.union(Has::LONG_INTEGER);
const OTHER_NUMBERS: Has = Has::OTHER_WIDTH.union(Has::NARROW_INTEGER);

/// A right side of `&&` that must not run stays in its `if`, since before HLSL 2021 both sides always do.
pub(crate) const ALL: &[(&str, Pass<Context>)] = &[
    ("varying-indices", Full(memory::note_varying_indices)),
    // Structure: afterwards each access names its variable, and nothing is left that the shader does not need.
    ("unnest", With(Has::DEEP_NESTING, &Full(|m, _| unnest_branches(m)))),
    ("choices", With(Has::RARE, &Full(|m, _| lower_choices(m)))),
    ("specialize-calls", With(Has::REFERENCE, &Full(|m, _| specialize_calls(m)))),
    ("pass-by-value", With(Has::REFERENCE, &Plain(pass_by_value))),
    ("fallthrough", With(Has::FALLTHROUGH, &Plain(lower_fallthrough))),
    ("tidy", Plain(tidy_control_flow)),
    ("short-circuit", With(Has::BOOLEAN_PHI, &Plain(rebuild_short_circuits))),
    ("constants", Full(constants::fix_constants)),
    ("dead-code", Plain(remove_dead_code)),
    ("residency", With(Has::SPARSE, &Plain(drop_unread_residency))),
    ("coherence", Full(memory::mark_coherent_resources)),
    ("indices", With(OTHER_INTEGERS, &Plain(widen_indices))),
    ("support", Full(support::check_support)),
    // What HLSL does in another way.
    ("stops", With(STOPS, &Full(|m, cx| lower_stops_before_faults(m, &mut cx.report, Some(memory::may_fault))))),
    ("resource-arrays", Full(memory::lower_resource_arrays)),
    ("images", Full(images::lower_images)),
    ("waves", With(Has::SUBGROUP, &Full(waves::lower_subgroups))),
    ("ray-queries", With(Has::RAY_QUERY, &Full(ray_queries::lower_ray_queries))),
    ("workgroup-memory", Plain(zero_workgroup_memory)),
    ("interface", Full(interface::lower_interface)),
    ("memory", Full(memory::lower_memory)),
    ("atomics", With(Has::ATOMIC.union(Has::ARRAY_LENGTH), &Full(atomics::lower_atomics))),
    ("promote", Plain(promote_variables)),
    ("doubles", With(Has::OTHER_WIDTH, &Full(|m, _| doubles::lower_doubles(m)))),
    ("arithmetic", With(Has::UNUSUAL_ARITHMETIC, &Plain(arithmetic::lower_arithmetic))),
    ("numbers", With(OTHER_NUMBERS, &Full(|m, cx| lower_numbers(m, cx.number_rules())))),
    ("wrapping", With(Has::SIGNED, &Plain(wrap_signed_arithmetic))),
    ("bitcasts", With(OTHER_NUMBERS, &Plain(bitcasts::split_bitcasts))),
    // The compilers' own rules.
    ("indexing", With(Has::OPEN_INDEX.union(Has::INTEGER_FUNCTION), &Full(indexing::mend_operands))),
    ("carried-vectors", With(Has::LOOP, &Full(carried_vectors::rebuild_carried_vectors))),
    ("precise", With(Has::PRECISE, &Plain(precise::name_precise_operations))),
    ("limits", Full(limits::check_limits)),
    ("endless-loops", With(Has::LOOP, &Plain(endless_loops::bound_endless_loops))),
    ("exits", With(Has::BREAK, &Plain(lower_long_exits))),
    ("dead-code", Plain(remove_dead_code)),
    ("hoist", Plain(hoist_escaping_values)),
    ("narrow-barriers", With(Has::BARRIER, &Plain(barriers::narrow_barriers))),
    ("barriers", With(Has::BARRIER, &Full(barriers::reach_barriers_together))),
    ("flow", Full(lower_to_c)),
];

fn lower_to_c(m: &mut Module, cx: &mut Context) -> Result {
    lower_flow(m, &cx.resources, FlowRules { continues_from_switch: !cx.model().is_for_fxc() });
    Ok(())
}
