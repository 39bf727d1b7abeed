//! Leaves only the control flow of C.
//!
//! C has no continuing block. Where one fits neither the header of a `for` nor the test of a `do`, it is written after the
//! body, and a `continue` leaves a block that ends before it. No code is copied, so barriers still run together.

use rustc_hash::FxHashSet;
use spirea_ir::passes::{count_uses, hoist_escaping_values, lower_long_exits, remove_dead_code};
use spirea_ir::{Block, Edit, FunctionId, Has, Module, Op, Type, Value};

use crate::print::schedule::Schedule;
use crate::print::shapes::continues;
use crate::resource::Resource;

#[derive(Clone, Copy)]
pub struct FlowRules {
    /// Whether a `continue` may stand in a `switch`.
    pub continues_from_switch: bool,
}

/// It goes by the schedule, so it is a target's last pass.
pub fn lower_flow(m: &mut Module, resources: &[Resource], rules: FlowRules) {
    for function in m.live_functions() {
        end_by_returning(m, function);
    }
    // What one loop's change moves into variables may take the header from another.
    while m.has(Has::CONTINUE) {
        let loops = loops_that_cannot_continue(m, resources, rules);
        if loops.is_empty() {
            return;
        }
        loops.into_iter().for_each(|body| break_to_continue(m, body));
        lower_long_exits(m);
        remove_dead_code(m);
        hoist_escaping_values(m);
    }
}

/// Compilers see less of control flow than SPIR-V's producers do.
fn end_by_returning(m: &mut Module, function: FunctionId) {
    fn returns(m: &Module, block: Block) -> bool {
        m.blocks[block].last().is_some_and(|&last| match m.op(last) {
            Op::If(then, otherwise) => returns(m, then) && returns(m, otherwise),
            op => matches!(op, Op::Return),
        })
    }
    let body = m.functions[function].body;
    if m.functions[function].result != Type::Void && !returns(m, body) {
        m.append(body, |m| m.return_anything(function));
    }
}

/// The body of each.
fn loops_that_cannot_continue(m: &mut Module, resources: &[Resource], rules: FlowRules) -> Vec<Block> {
    let mut continued = Vec::new();
    m.visit_constructs(&mut |value| {
        if let Op::Loop(body, continuing) = m.op(value)
            && continues(m, body)
        {
            continued.push((value, body, continuing));
        }
    });
    if continued.is_empty() {
        return Vec::new();
    }
    count_uses(m);
    let schedule = Schedule::new(m, resources, true);
    continued.retain(|&(repeat, body, continuing)| {
        let has_form = schedule.written(continuing).next().is_none()
            || schedule.header(repeat).is_some()
            || schedule.closing_test(repeat).is_some();
        !has_form || !rules.continues_from_switch && continues_from_switch(m, body)
    });
    continued.into_iter().map(|it| it.1).collect()
}

fn continues_from_switch(m: &Module, block: Block) -> bool {
    m.blocks[block].iter().any(|&value| match m.op(value) {
        Op::If(then, otherwise) => continues_from_switch(m, then) || continues_from_switch(m, otherwise),
        Op::Switch(cases) => m.cases[cases].iter().any(|case| continues(m, case.body)),
        _ => false,
    })
}

/// Puts `body`, from its first `continue` on, in a block that each `continue` breaks out of.
fn break_to_continue(m: &mut Module, body: Block) {
    let mut jumps = FxHashSet::default();
    let mut first = None;
    for (index, &value) in m.blocks[body].iter().enumerate() {
        find_continues(m, value, &mut jumps);
        first = first.or((!jumps.is_empty()).then_some(index));
    }
    let Some(first) = first else { return };
    let rest = m.blocks[body].split_off(first);
    m.origin = m[rest[0]].origin;
    let (inner, otherwise, always) = (m.blocks.push(rest), m.empty_block(), m.bool(true));
    let wrapper = m.make(Op::If(inner, otherwise), Type::Void, &[always]);
    m.blocks[body].push(wrapper);
    m.rewrite(inner, |m, value| {
        if !jumps.contains(&value) {
            return Edit::Keep;
        }
        m.statement(Op::Break(wrapper), &[]);
        Edit::Remove
    });
}

fn find_continues(m: &Module, value: Value, jumps: &mut FxHashSet<Value>) {
    match m.op(value) {
        Op::Continue => _ = jumps.insert(value),
        Op::If(..) | Op::Switch(_) => {
            for child in m.children(value) {
                m.blocks[child].iter().for_each(|&inner| find_continues(m, inner, jumps));
            }
        }
        _ => {}
    }
}
