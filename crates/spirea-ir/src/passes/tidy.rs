//! Gives control flow the shape that a person would: no jump to what comes next, and no `else` after a jump.
//!
//! It runs after [`lower_fallthrough`](super::lower_fallthrough), since a case that ends now leaves its switch.

use crate::{Arena, Block, Has, Module, Op, Value};

pub fn tidy_control_flow(m: &mut Module) {
    let mut is_left = if m.has(Has::BLOCKS) { m.value_table() } else { Arena::default() };
    m.contents.remove(Has::BREAK | Has::CONTINUE);
    for function in m.live_functions() {
        tidy(m, m.functions[function].body, &Tail { jump: Op::Return, outer: None }, &mut is_left);
    }
}

/// The jumps that do the same as running off the end of a block.
struct Tail<'a> {
    jump: Op,
    outer: Option<&'a Tail<'a>>,
}

impl Tail<'_> {
    fn has(&self, m: &Module, jump: Value) -> bool {
        let mut all = std::iter::successors(Some(self), |tail| tail.outer);
        m.args(jump).len() == 0 && all.any(|tail| tail.jump == m.op(jump))
    }
}

/// `is_left` tells the constructs that some `Break` still leaves.
fn tidy(m: &mut Module, block: Block, tail: &Tail<'_>, is_left: &mut Arena<Value, bool>) {
    if m.blocks[block].last().is_some_and(|&last| tail.has(m, last)) {
        m.blocks[block].pop();
    }
    if !m.has(Has::BLOCKS) {
        return;
    }
    let mark = m.begin();
    let count = m.blocks[block].len();
    for index in 0..count {
        let value = m.blocks[block][index];
        m.origin = m[value].origin;
        match m.op(value) {
            Op::Break(construct) => {
                is_left[construct] = true;
                m.contents |= Has::BREAK;
            }
            Op::Continue => m.contents |= Has::CONTINUE,
            Op::Loop(body, continuing) => {
                for child in [body, continuing] {
                    tidy(m, child, &Tail { jump: Op::Continue, outer: None }, is_left);
                }
            }
            Op::If(..) | Op::Switch(_) => {
                let tail = Tail { jump: Op::Break(value), outer: (index + 1 == count).then_some(tail) };
                m.children(value).into_iter().for_each(|child| tidy(m, child, &tail, is_left));
                if !is_left[value] {
                    flatten(m, value);
                    continue;
                }
            }
            _ => {}
        }
        m.place(value);
    }
    m.finish(mark, block);
}

/// Places a branch that no `Break` leaves, moving out of it what need not be inside.
fn flatten(m: &mut Module, branch: Value) {
    let jumps = |m: &Module, block| m.blocks[block].last().is_some_and(|&last| m.op(last).is_jump());
    match m.op(branch) {
        Op::If(then, _) if m.is_plain_block(branch) && !jumps(m, then) => m.splice(then),
        Op::If(mut then, mut otherwise) => {
            if !jumps(m, then) && (jumps(m, otherwise) || m.blocks[then].is_empty()) {
                let opposite = m.not(m.arg(branch, 0));
                (then, otherwise) = (otherwise, then);
                m[branch].op = Op::If(then, otherwise);
                m.set_arg(branch, 0, opposite);
            }
            m.place(branch);
            if jumps(m, then) {
                m.splice(otherwise);
            }
        }
        Op::Switch(cases) if m.cases[cases].len() == 1 => m.splice(m.cases[cases][0].body),
        _ => m.place(branch),
    }
}
