//! What the compilers ask of barriers.

use spirea_back::helper::named;
use spirea_back::lower::lockstep::{Uniformity, run_in_lockstep};
use spirea_back::lower::workgroup_memory::WORKGROUP_BARRIER;
use spirea_back::resource::read_only;
use spirea_ir::analysis::Usage;
use spirea_ir::{Binary, BuiltIn, Edit, Function, FunctionId, Module, Op, Result, Space, Stage, Type, Values};

use crate::context::Context;

/// Only a compute shader may name the group's memory, and one that has none need not.
pub(super) fn narrow_barriers(m: &mut Module) {
    let has_group_memory = m.globals.values().iter().any(|global| global.space == Space::Workgroup);
    let is_in_compute = Usage::of(m).reached_from(m, |stage| stage == Stage::Compute);
    for function in m.live_functions().into_iter().filter(|&it| !(has_group_memory && is_in_compute[it])) {
        m.rewrite(m.functions[function].body, |m, value| {
            if let Op::Barrier(barrier) = &mut m[value].op {
                barrier.orders_workgroup = false;
            }
            Edit::Keep
        });
    }
}

/// FXC wants proof that every thread of a group comes to each barrier.
pub(super) fn reach_barriers_together(m: &mut Module, cx: &mut Context) -> Result {
    if !cx.model().is_for_fxc() {
        return Ok(());
    }
    let inputs = m.entry_points.iter().zip(&cx.declared);
    let inputs = inputs.flat_map(|(entry, signature)| m.functions[entry.function].params.iter().zip(&signature.inputs));
    let group_ids: Values =
        inputs.filter(|it| it.1.io.built_in == Some(BuiltIn::WorkgroupId)).map(|it| *it.0).collect();
    let mut function = None;
    let vote = &mut |m: &mut Module, condition| {
        let function = *function.get_or_insert_with(|| build_vote(m));
        m.emit(Op::Call(function), Type::BOOL, &[condition])
    };
    let is_read_only = &read_only(m, &cx.resources);
    run_in_lockstep(m, Uniformity { is_read_only, uniform_inputs: &group_ids, vote });
    m.check_growth()
}

/// Threads may store to one word at once, if all store the same number.
fn build_vote(m: &mut Module) -> FunctionId {
    let name = m.add_name("ballot");
    let ballot = m.add_global(name, Type::U32, Space::Workgroup);
    let ballot = m.globals[ballot].place;
    let wait = |m: &mut Module| m.statement(Op::Barrier(WORKGROUP_BARRIER), &[]);
    let [no, yes] = [0, 1].map(|it| m.u32(it));
    let condition = m.make(Op::Param, Type::BOOL, &[]);
    let params = smallvec::smallvec![named(m, "condition", condition)];
    let body = m.block(|m| {
        m.store(ballot, no);
        wait(m);
        m.if_then(condition, |m| m.store(ballot, yes));
        wait(m);
        let outcome = m.load(ballot);
        named(m, "outcome", outcome);
        wait(m);
        let holds = m.binary(Binary::NotEqual, outcome, no);
        m.statement(Op::Return, &[holds]);
    });
    let name = m.add_name("group_any");
    m.functions.push(Function { name, params, result: Type::BOOL, body, ..Function::default() })
}
