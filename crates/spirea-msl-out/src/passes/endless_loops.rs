//! Gives each loop that has no way out one that is never taken, but that the compiler must assume.
//!
//! C++ lets a compiler take such a loop for unreachable, and delete it along with the branches that lead there.

use spirea_ir::{Edit, Marks, Module, Op, Type, Value};

pub(super) fn keep_endless_loops(m: &mut Module) {
    let mut has_one = false;
    m.visit_constructs(&mut |value| has_one |= is_endless(m, value));
    if !has_one {
        return;
    }
    m.rewrite_all(|m, value| {
        if is_endless(m, value) {
            let is_done = m.named_local("is_done", Type::BOOL);
            m[is_done].marks |= Marks::VOLATILE;
            let never = m.bool(false);
            m.store(is_done, never);
            m.prepend(m.child(value, 0), |m| {
                let is_done = m.load(is_done);
                m.if_then(is_done, |m| m.statement(Op::Break(value), &[]));
            });
        }
        Edit::Keep
    });
}

fn is_endless(m: &Module, repeat: Value) -> bool {
    let Op::Loop(_, continuing) = m.op(repeat) else { return false };
    let may_end = |&it: &Value| m.op(it) == Op::BreakIf && m.op(m.arg(it, 0)) != Op::Constant(0);
    !m.blocks[continuing].last().is_some_and(may_end) && !can_leave(m, repeat, repeat)
}

/// Whether `value` is, or holds, a jump out of `repeat`.
fn can_leave(m: &Module, value: Value, repeat: Value) -> bool {
    let never_runs =
        |index: usize| matches!(m.op(value), Op::If(..)) && m.op(m.arg(value, 0)) == Op::Constant(index as u64);
    let mut children = m.child_indices(value).filter(|&index| !never_runs(index));
    [Op::Break(repeat), Op::Return].contains(&m.op(value))
        || children.any(|index| m.blocks[m.child(value, index)].iter().any(|&it| can_leave(m, it, repeat)))
}
