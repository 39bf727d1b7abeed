//! Leaves only the control flow of C.
//!
//! C has no continuing block. Where one fits neither the header of a `for` nor the test of a `do`, it is written after the
//! body. What a `continue` skips then goes in an `else`, or in a block that it leaves. Or a simple one is copied
//! before each `continue`, but never one whose invocations must run together.

use rustc_hash::{FxHashMap, FxHashSet};
use spirea_ir::passes::{count_uses, hoist_escaping_values, lower_long_exits, remove_dead_code};
use spirea_ir::{Block, Edit, Effects, FunctionId, Has, Module, Op, Type, Value};

use crate::print::schedule::Schedule;
use crate::print::shapes::continues;
use crate::resource::Resource;

/// The most branches that may come to be around what a `continue` skips.
const MAX_NESTING: u32 = 4;
/// The most instructions that the copies of one continuing block may have.
const MAX_COPIED: usize = 256;

#[derive(Clone, Copy)]
pub struct FlowRules {
    /// Whether a `continue` may stand in a `switch`.
    pub continues_from_switch: bool,
    /// Whether a copy of the continuing block is better than a block that is left. lavapipe crashes on some of those.
    pub copies_steps: bool,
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
        for (repeat, body, continuing) in loops {
            if can_skip_by_else(m, &m.blocks[body], MAX_NESTING) {
                skip_by_else(m, body);
            } else if rules.copies_steps && can_copy_step(m, body, continuing) {
                copy_step(m, repeat, body, continuing);
            } else {
                break_to_continue(m, body);
            }
        }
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

/// Each has its body and its continuing block.
fn loops_that_cannot_continue(m: &mut Module, resources: &[Resource], rules: FlowRules) -> Vec<(Value, Block, Block)> {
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
    continued
}

fn continues_from_switch(m: &Module, block: Block) -> bool {
    m.blocks[block].iter().any(|&value| match m.op(value) {
        Op::If(then, otherwise) => continues_from_switch(m, then) || continues_from_switch(m, otherwise),
        Op::Switch(cases) => m.cases[cases].iter().any(|case| continues(m, case.body)),
        _ => false,
    })
}

fn has_continue(m: &Module, value: Value) -> bool {
    match m.op(value) {
        Op::If(..) | Op::Switch(_) => m.children(value).iter().any(|&child| continues(m, child)),
        op => matches!(op, Op::Continue),
    }
}

fn ends_in_jump(m: &Module, block: Block) -> bool {
    m.blocks[block].last().is_some_and(|&last| m.op(last).is_jump())
}

/// Whether each `continue` among `statements` ends the turn once what follows an `if` that jumps is in its `else`.
fn can_skip_by_else(m: &Module, statements: &[Value], room: u32) -> bool {
    let Some(first) = statements.iter().position(|&value| has_continue(m, value)) else { return true };
    let (value, rest) = (statements[first], &statements[first + 1..]);
    let can_skip = |statements: &[Value]| room > 0 && can_skip_by_else(m, statements, room - 1);
    match m.op(value) {
        Op::If(then, otherwise) if rest.is_empty() => can_skip(&m.blocks[then]) && can_skip(&m.blocks[otherwise]),
        Op::If(then, otherwise) => {
            let only_skips = ends_in_jump(m, then) && m.blocks[otherwise].is_empty() && !is_left(m, value);
            only_skips && can_skip(&m.blocks[then]) && can_skip(rest)
        }
        op => matches!(op, Op::Continue),
    }
}

/// Whether a `Break` goes on after `branch`.
fn is_left(m: &Module, branch: Value) -> bool {
    let mut is_left = false;
    m.visit(m.child(branch, 0), &mut |value| is_left |= m.op(value) == Op::Break(branch));
    is_left
}

fn skip_by_else(m: &mut Module, block: Block) {
    let Some(first) = m.blocks[block].iter().position(|&value| has_continue(m, value)) else { return };
    let branch = m.blocks[block][first];
    let Op::If(then, otherwise) = m.op(branch) else { return m.blocks[block].truncate(first) };
    let mut rest = m.blocks[block].split_off(first + 1);
    m.blocks[otherwise].append(&mut rest);
    [then, otherwise].into_iter().for_each(|side| skip_by_else(m, side));
    if m.blocks[then].is_empty() {
        m.rewrite_last(block, |m, branch| {
            let opposite = m.not(m.arg(branch, 0));
            m[branch].op = Op::If(otherwise, then);
            m.set_arg(branch, 0, opposite);
        });
    }
}

fn continues_in(m: &Module, body: Block) -> FxHashSet<Value> {
    let mut jumps = FxHashSet::default();
    m.blocks[body].iter().for_each(|&value| find_continues(m, value, &mut jumps));
    jumps
}

fn can_copy_step(m: &Module, body: Block, continuing: Block) -> bool {
    let step = &m.blocks[continuing];
    let is_simple = |&value: &Value| match m.op(value) {
        Op::Store => true,
        op => !op.has_blocks() && !m.effects(value).contains(Effects::CONVERGES),
    };
    step.iter().all(is_simple) && step.len() * continues_in(m, body).len() <= MAX_COPIED
}

/// Moves the continuing block to each place that goes on to it.
fn copy_step(m: &mut Module, repeat: Value, body: Block, continuing: Block) {
    let (jumps, step) = (continues_in(m, body), std::mem::take(&mut m.blocks[continuing]));
    let place_step = |m: &mut Module| {
        let mut copies = FxHashMap::default();
        for &old in &step {
            let new = m.copy(old);
            m.map_inputs(new, &mut |_, input| copies.get(&input).copied().unwrap_or(input));
            copies.insert(old, new);
            m.origin = m[old].origin;
            match m.op(new) {
                Op::BreakIf => m.if_then(m.arg(new, 0), |m| m.statement(Op::Break(repeat), &[])),
                _ => m.place(new),
            }
        }
    };
    m.rewrite(body, |m, value| {
        if jumps.contains(&value) {
            place_step(m);
        }
        Edit::Keep
    });
    if !ends_in_jump(m, body) {
        m.append(body, place_step);
    }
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
