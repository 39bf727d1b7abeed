//! The passes, in the order in which they run.

mod arithmetic;
mod atomics;
mod barriers;
mod buffer_sizes;
pub(crate) mod constants;
mod endless_loops;
mod handles;
mod helpers;
mod image_buffers;
pub(crate) mod images;
pub(crate) mod interface;
pub(crate) mod memory;
mod subgroups;
mod support;

use spirea_back::lower::flow::{FlowRules, lower_flow};
use spirea_back::lower::short_circuit::{rebuild_guarded_short_circuits, rebuild_short_circuits};
use spirea_back::lower::stops::{STOPS, lower_stops_before_faults};
use spirea_back::lower::workgroup_memory::zero_workgroup_memory;
use spirea_back::lower::wrapping::wrap_signed_arithmetic;
use spirea_back::runner::Pass;
use spirea_back::runner::Pass::{Full, Plain, With};
use spirea_ir::analysis::Usage;
use spirea_ir::passes::{
    drop_unread_residency, hoist_escaping_values, lower_choices, lower_fallthrough, lower_long_exits, pass_by_value,
    promote_variables, remove_dead_code, specialize_calls, tidy_control_flow, unnest_branches,
};
use spirea_ir::{Has, Module, Result};

use crate::context::Context;

pub(crate) const ALL: &[(&str, Pass<Context>)] = &[
    // Structure: afterwards each access names its variable, and nothing is left that the shader does not need.
    ("unnest", With(Has::DEEP_NESTING, &Full(|m, _| unnest_branches(m)))),
    ("choices", With(Has::RARE, &Full(|m, _| lower_choices(m)))),
    ("specialize-calls", With(Has::REFERENCE, &Full(|m, _| specialize_calls(m)))),
    ("pass-by-value", With(Has::REFERENCE, &Plain(pass_by_value))),
    ("fallthrough", With(Has::FALLTHROUGH, &Plain(lower_fallthrough))),
    ("tidy", Plain(tidy_control_flow)),
    ("short-circuit", With(Has::BOOLEAN_PHI, &Plain(rebuild_short_circuits))),
    ("dead-code", Plain(remove_dead_code)),
    ("residency", With(Has::SPARSE, &Plain(drop_unread_residency))),
    ("constants", Full(constants::fix_constants)),
    ("support", Full(support::check_support)),
    // What Metal does in another way.
    ("barriers", With(Has::BARRIER, &Full(barriers::lower_barriers))),
    ("workgroup-memory", Plain(zero_workgroup_memory)),
    ("stops", With(STOPS, &Full(|m, cx| lower_stops_before_faults(m, &mut cx.report, Some(memory::may_fault))))),
    ("image-buffers", Full(image_buffers::keep_images_in_buffers)),
    ("helpers", Full(helpers::keep_helpers_from_writing)),
    ("handles", Full(handles::lower_handles)),
    ("subgroups", With(Has::SUBGROUP, &Full(subgroups::lower_subgroups))),
    ("buffer-sizes", With(Has::ARRAY_LENGTH, &Full(buffer_sizes::lower_array_lengths))),
    ("interface", Full(interface::lower_interface)),
    ("memory", Full(memory::lower_memory)),
    // What follows passes variables to functions of Metal, which this would not see.
    ("promote", Plain(promote_variables)),
    ("atomics", With(Has::ATOMIC, &Full(atomics::lower_atomics))),
    ("arithmetic", Plain(arithmetic::lower_arithmetic)),
    // The rules of C++.
    ("wrapping", With(Has::SIGNED, &Plain(wrap_signed_arithmetic))),
    ("exits", With(Has::BREAK, &Plain(lower_long_exits))),
    ("endless-loops", With(Has::LOOP, &Plain(endless_loops::keep_endless_loops))),
    ("dead-code", Plain(remove_dead_code)),
    ("hoist", Plain(hoist_escaping_values)),
    ("guarded-short-circuit", With(Has::BOOLEAN_PHI, &Plain(rebuild_guarded_short_circuits))),
    ("flow", Full(finish)),
];

fn finish(m: &mut Module, cx: &mut Context) -> Result {
    lower_flow(m, &cx.resources, FlowRules { continues_from_switch: true });
    cx.usage = Some(Usage::of(m));
    Ok(())
}
