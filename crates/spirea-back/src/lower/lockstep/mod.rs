//! Brings every invocation of a workgroup to each barrier, for a target that demands proof of that.
//!
//! An invocation that would part from the others is *parked*: it goes along with them, and skips all that it would not have
//! run. Branches and loops that are the same for all stay as they are. Where it matters whether any invocation is still
//! active, the workgroup votes.

mod divergence;
mod masks;
mod outline;

use spirea_ir::passes::{hoist_escaping_values, lower_long_exits, remove_dead_code, tidy_control_flow};
use spirea_ir::{FlagTable, FunctionId, GlobalId, Module, Op, Table, Type, Value, Values};

use self::divergence::{Divergence, Givens};
use self::masks::{Call, mask_function};
use self::outline::Outline;
use crate::helper::named;

/// What a target knows to be the same across a workgroup, and how it makes a Boolean so.
pub struct Uniformity<'a> {
    pub is_read_only: &'a FlagTable<GlobalId>,
    /// Of the parameters of the entry points.
    pub uniform_inputs: &'a [Value],
    /// Gives each invocation whether a condition holds in any. All of them come to it together.
    pub vote: &'a mut dyn FnMut(&mut Module, Value) -> Value,
}

/// It takes, and leaves, a module whose values are in scope and whose breaks leave one construct.
pub fn run_in_lockstep(m: &mut Module, uniformity: Uniformity<'_>) {
    let Uniformity { is_read_only, uniform_inputs, vote } = uniformity;
    let waits = waiting_functions(m);
    let mut calls = m.functions.side_table::<Vec<Call>>();
    for function in m.live_functions().into_iter().rev().filter(|&function| waits[function]) {
        let own_calls = std::mem::take(&mut calls[function]);
        let is_uniform = |index: usize, param: &Value| match m.functions[function].entry_point {
            Some(_) => uniform_inputs.contains(param),
            None => own_calls.iter().all(|call| call.has_uniform_argument[index]),
        };
        let params = m.functions[function].params.iter().enumerate();
        let varying_params = params.filter(|&(index, param)| !is_uniform(index, param)).map(|it| *it.1).collect();
        let activity = pass_activity(m, function, &own_calls);
        let outline = Outline::of(m, function);
        let givens = Givens { is_read_only, waits: &waits, varying_params, may_start_parked: activity.is_some() };
        let divergence = Divergence::of(m, function, &outline, givens);
        for (callee, call) in mask_function(m, function, &divergence, activity, vote) {
            calls[callee].push(call);
        }
    }
    m.order_calls();
    tidy_control_flow(m);
    lower_long_exits(m);
    remove_dead_code(m);
    hoist_escaping_values(m);
}

fn is_wait(op: Op, waits: &Table<FunctionId, bool>) -> bool {
    match op {
        Op::Barrier(barrier) => barrier.waits.is_some(),
        Op::Call(callee) => waits[callee],
        _ => false,
    }
}

fn waiting_functions(m: &Module) -> Table<FunctionId, bool> {
    let mut waits = m.functions.small_table();
    m.visit_all(|function, value| waits[function] |= is_wait(m.op(value), &waits));
    waits
}

/// If a parked invocation may call `function`, gives it a parameter that says whether its caller is active.
fn pass_activity(m: &mut Module, function: FunctionId, calls: &[Call]) -> Option<Value> {
    calls.iter().find(|call| call.activity.is_some())?;
    for call in calls {
        let activity = call.activity.unwrap_or_else(|| m.bool(true));
        let arguments: Values = m.args(call.value).chain([activity]).collect();
        m.set_args(call.value, &arguments);
    }
    let param = m.make(Op::Param, Type::BOOL, &[]);
    m.functions[function].params.push(param);
    Some(named(m, "is_active", param))
}
