//! The passes, in the order in which they run.

mod addresses;
mod arithmetic;
mod atomics;
mod buffers;
mod built_ins;
mod casts;
mod constants;
mod demote;
mod entry_point;
mod folding;
mod handles;
mod images;
mod interface;
mod nested_arrays;
mod operations;
mod precision;
mod ray_queries;
mod support;
mod synchronization;
mod variables;
mod varyings;

use spirea_back::lower::flow::{FlowRules, lower_flow};
use spirea_back::lower::numbers::{lower_numbers, widen_indices, widen_subgroup_operations, widen_varyings};
use spirea_back::lower::resource_arrays::split_resource_arrays;
use spirea_back::lower::short_circuit::{rebuild_guarded_short_circuits, rebuild_short_circuits};
use spirea_back::lower::stops::lower_stops;
use spirea_back::runner::Pass;
use spirea_back::runner::Pass::{Full, Plain, With};
use spirea_ir::passes::{
    drop_unread_residency, hoist_escaping_values, lower_choices, lower_fallthrough, lower_long_exits, pass_by_value,
    promote_variables, remove_dead_code, specialize_calls, tidy_control_flow, unnest_branches,
};
use spirea_ir::{Function, Has, Module, Op, Result, Type};

pub(crate) use self::entry_point::MODES;
use self::support::number_rules;
use crate::context::Context;

const OTHER_INTEGERS: Has = Has::NARROW_INTEGER.union(Has::LONG_INTEGER);
const OTHER_NUMBERS: Has = Has::OTHER_WIDTH.union(Has::NARROW_INTEGER);

pub(crate) const ALL: &[(&str, Pass<Context>)] = &[
    // Structure: afterwards each access names its variable, and nothing is left that the shader does not need.
    ("entry-point", Full(entry_point::choose_entry_point)),
    ("unnest", With(Has::DEEP_NESTING, &Full(|m, _| unnest_branches(m)))),
    ("choices", With(Has::RARE, &Full(|m, _| lower_choices(m)))),
    ("specialize-calls", With(Has::REFERENCE, &Full(|m, _| specialize_calls(m)))),
    ("pass-by-value", With(Has::REFERENCE, &Plain(pass_by_value))),
    ("fallthrough", With(Has::FALLTHROUGH, &Plain(lower_fallthrough))),
    ("tidy", Plain(tidy_control_flow)),
    ("short-circuit", With(Has::BOOLEAN_PHI, &Plain(rebuild_short_circuits))),
    ("dead-code", Plain(remove_dead_code)),
    ("residency", With(Has::SPARSE, &Plain(drop_unread_residency))),
    ("indices", With(OTHER_INTEGERS, &Plain(widen_indices))),
    ("constants", Full(constants::lower_constants)),
    ("varyings", With(Has::OTHER_WIDTH, &Full(|m, cx| widen_varyings(m, number_rules(cx))))),
    ("support", Full(support::check_support)),
    // What the host and the other stage see.
    ("abort", With(Has::ABORT, &Full(|m, cx| lower_stops(m, &mut cx.report)))),
    ("demote", Full(demote::lower_demotion)),
    ("resource-arrays", Full(lower_resource_arrays)),
    ("subgroups", With(Has::SUBGROUP, &Full(widen_subgroups))),
    ("interface", Full(interface::lower_interface)),
    ("buffers", Full(buffers::lower_buffers)),
    ("handles", Full(handles::lower_handles)),
    ("addresses", With(Has::OTHER_WIDTH, &Full(addresses::lower_addresses))),
    // What GLSL computes in another way.
    ("promote", Plain(promote_variables)),
    ("arithmetic", With(Has::UNUSUAL_ARITHMETIC, &Full(arithmetic::lower_before_numbers))),
    ("numbers", With(OTHER_NUMBERS, &Full(|m, cx| lower_numbers(m, number_rules(cx))))),
    ("operations", Full(operations::lower_operations)),
    ("precise", With(Has::PRECISE, &Full(precision::keep_precise))),
    ("precision", Full(precision::keep_high_precision)),
    // The control flow of C.
    ("exits", With(Has::BREAK, &Plain(lower_long_exits))),
    ("dead-code", Plain(remove_dead_code)),
    ("hoist", Plain(hoist_escaping_values)),
    ("nested-arrays", Full(nested_arrays::wrap_nested_arrays)),
    ("types", Full(support::require_types)),
    ("lengths", Plain(constants::state_specialized_lengths)),
    ("guarded-short-circuit", With(Has::BOOLEAN_PHI, &Plain(rebuild_guarded_short_circuits))),
    ("flow", Full(lower_control_flow)),
];

/// Few versions of OpenGL can index an array of them freely, and its elements would need neighbouring numbers.
fn lower_resource_arrays(m: &mut Module, cx: &mut Context) -> Result {
    if cx.is_vulkan() {
        variables::mark_non_uniform_arrays(m, cx);
        return Ok(());
    }
    let lengths = &cx.options.array_lengths;
    split_resource_arrays(m, &mut cx.resources, cx.report.target, |descriptor| lengths.get(&descriptor).copied())
}

fn widen_subgroups(m: &mut Module, cx: &mut Context) -> Result {
    widen_subgroup_operations(m, number_rules(cx));
    Ok(())
}

fn lower_control_flow(m: &mut Module, cx: &mut Context) -> Result {
    // A function with a result needs a `return`, which nothing can put after a jump.
    for function in m.live_functions() {
        let Function { body, result, .. } = m.functions[function];
        if result != Type::Void && m.blocks[body].last().is_some_and(|&last| m.op(last) == Op::Kill) {
            let kill = m.blocks[body].pop().unwrap_or_default();
            let always = m.bool(true);
            m.append(body, |m| m.if_then(always, |m| m.place(kill)));
        }
    }
    // Mesa's OpenGL compiler gets a `continue` in nested switches wrong.
    lower_flow(m, &cx.resources, FlowRules { continues_from_switch: cx.is_vulkan() });
    Ok(())
}
