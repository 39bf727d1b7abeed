//! Brings all invocations to the barriers that WGSL cannot see them all reach.

use spirea_back::helper::named;
use spirea_back::lower::lockstep::{Uniformity, run_in_lockstep};
use spirea_back::resource::read_only;
use spirea_ir::{Barrier, Binary, Effects, Function, FunctionId, Module, Op, Scalar, Scope, Space, Type};

use super::complete::complete_control_flow;
use super::uniformity::{UNIFORM_LOAD, is_uniform_input};
use crate::context::Context;

pub(super) fn mask_divergence(m: &mut Module, cx: &Context) {
    let mut uniform_inputs = Vec::new();
    for (entry, signature) in m.entry_points.iter().zip(&cx.signatures) {
        let inputs = m.functions[entry.function].params.iter().zip(&signature.inputs);
        uniform_inputs.extend(inputs.filter(|(_, input)| is_uniform_input(entry.stage, input)).map(|it| *it.0));
    }
    let is_read_only = &read_only(m, &cx.resources);
    let mut function = None;
    let vote = &mut |m: &mut Module, condition| {
        let function = *function.get_or_insert_with(|| build_vote(m));
        m.emit(Op::Call(function), Type::BOOL, &[condition])
    };
    run_in_lockstep(m, Uniformity { is_read_only, uniform_inputs: &uniform_inputs, vote });
    complete_control_flow(m);
}

/// The ballot starts as 0, as all workgroup memory does, and each vote leaves it so.
fn build_vote(m: &mut Module) -> FunctionId {
    let name = m.add_name("ballot");
    let ballot = m.add_global(name, Type::Atomic(Scalar::U32), Space::Workgroup);
    let ballot = m.globals[ballot].place;
    let set = |m: &mut Module, number| {
        let number = m.u32(number);
        m.call_intrinsic("atomicStore", Effects::WRITES, Type::Void, &[ballot, number]);
    };
    let condition = m.make(Op::Param, Type::BOOL, &[]);
    let params = smallvec::smallvec![named(m, "condition", condition)];
    let body = m.block(|m| {
        m.if_then(condition, |m| set(m, 1));
        let outcome = m.call_intrinsic(UNIFORM_LOAD, Effects::all(), Type::U32, &[ballot]);
        named(m, "outcome", outcome);
        set(m, 0);
        let barrier = Barrier {
            waits: Some(Scope::Workgroup),
            scope: Scope::Workgroup,
            orders_workgroup: true,
            orders_buffers: false,
            orders_images: false,
        };
        m.statement(Op::Barrier(barrier), &[]);
        let holds = m.binary_with(Binary::NotEqual, outcome, 0);
        m.statement(Op::Return, &[holds]);
    });
    let name = m.add_name("workgroup_any");
    m.functions.push(Function { name, params, result: Type::BOOL, body, ..Function::default() })
}
