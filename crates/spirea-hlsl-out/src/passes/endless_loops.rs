//! Gives a way out to each loop that a compiler might prove endless, since both reject such a loop even where it never runs.
//!
//! They fold constants through variables and calls. So a loop is left alone only if one of its exits hangs on nothing
//! but what changes as it goes round.

use rustc_hash::FxHashSet;
use spirea_ir::{Arena, Binary, Block, Edit, Module, Op, Space, Type, Value};

/// The new exit is taken after 2^32 turns, by when any device has given up on the shader.
pub(super) fn bound_endless_loops(m: &mut Module) {
    let mut suspects = FxHashSet::default();
    let mut changing = m.value_table();
    m.visit_constructs(&mut |value| suspects.extend(may_be_endless(m, value, &mut changing).then_some(value)));
    if suspects.is_empty() {
        return;
    }
    m.rewrite_all(|m, value| {
        if suspects.contains(&value) {
            let (turns, zero) = (m.named_local("turns", Type::U32), m.u32(0));
            m.store(turns, zero);
            m.prepend(m.child(value, 0), |m| {
                let count = m.load(turns);
                let is_spent = m.binary_with(Binary::Equal, count, u32::MAX);
                m.if_then(is_spent, |m| m.statement(Op::Break(value), &[]));
                let next = m.binary_with(Binary::Add, count, 1);
                m.store(turns, next);
            });
        }
        Edit::Keep
    });
}

fn may_be_endless(m: &Module, repeat: Value, changing: &mut Arena<Value, Value>) -> bool {
    let Op::Loop(body, continuing) = m.op(repeat) else { return false };
    let mut walk = Walk { m, repeat, changing, may_be_skipped: false, has_exit: false };
    // A later walk follows what the earlier ones found to change, from the end of the loop to its start.
    // Most loops step a counter at their end, and test it first.
    ![continuing, body].into_iter().cycle().take(7).any(|block| {
        walk.may_be_skipped = false;
        walk.block(block, Branches::None);
        walk.has_exit
    })
}

/// The branches between the loop and an instruction in it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Branches {
    None,
    Changing,
    /// One of them may go the same way at each turn.
    Fixed,
}

struct Walk<'a> {
    m: &'a Module,
    repeat: Value,
    /// Has this loop for each value and variable that is not the same at each turn.
    changing: &'a mut Arena<Value, Value>,
    /// Whether each turn may have continued before this point.
    may_be_skipped: bool,
    has_exit: bool,
}

impl Walk<'_> {
    fn block(&mut self, block: Block, branches: Branches) {
        let m = self.m;
        for &value in &m.blocks[block] {
            if self.has_exit {
                return;
            }
            let mut changes = false;
            m.inputs(value, &mut |input| changes |= self.changing[input] == self.repeat || is_shared(m, input));
            let [first, second] = m.first_args(value);
            let is_reached = branches != Branches::Fixed && !self.may_be_skipped;
            match m.op(value) {
                Op::If(..) | Op::Switch(_) => {
                    let inner = branches.max(if changes { Branches::Changing } else { Branches::Fixed });
                    m.child_indices(value).for_each(|index| self.block(m.child(value, index), inner));
                }
                Op::Loop(..) => {
                    let outer = self.may_be_skipped;
                    m.child_indices(value).for_each(|index| self.block(m.child(value, index), branches));
                    self.may_be_skipped = outer;
                }
                Op::Continue => self.may_be_skipped |= branches != Branches::Changing,
                Op::Return => self.has_exit |= is_reached,
                Op::Break(target) => self.has_exit |= is_reached && target == self.repeat,
                Op::BreakIf => self.has_exit |= changes && m.child(self.repeat, 1) == block,
                Op::Store if !m.op(second).is_literal() || branches == Branches::Changing => {
                    self.changing[m.root(first)] = self.repeat;
                }
                Op::Call(_) | Op::Intrinsic(_) if changes || !m.effects(value).is_empty() => {
                    let places = m.args(value).filter(|&it| matches!(m.op(m.root(it)), Op::Local | Op::Reference));
                    places.map(|it| m.root(it)).chain([value]).for_each(|it| self.changing[it] = self.repeat);
                }
                _ if changes => self.changing[value] = self.repeat,
                _ => {}
            }
        }
    }
}

/// Another invocation may change it.
fn is_shared(m: &Module, value: Value) -> bool {
    matches!(m.op(value), Op::Global(id) if matches!(m.globals[id].space, Space::Storage | Space::Workgroup))
}
