//! Lexical scope, which is less than dominance.

use crate::{Arena, Block, Has, Module, Op, Value};

/// The written order of instructions, and how far each can be seen.
pub struct Scopes {
    /// Each instruction's position, and the last position that sees it.
    spans: Arena<Value, (u32, u32)>,
    last: u32,
}

impl Scopes {
    pub fn of(m: &Module) -> Self {
        let mut scopes = Self { spans: m.value_table(), last: 0 };
        for &root in &m.roots() {
            if m.has(Has::BLOCKS) {
                scopes.number(m, root);
            } else {
                scopes.number_straight_line(&m.blocks[root]);
            }
        }
        m.blocks[m.overrides].iter().for_each(|&value| scopes.spans[value].1 = u32::MAX);
        scopes
    }

    /// Counts from 1. It is 0 for what floats.
    pub fn position(&self, value: Value) -> u32 {
        self.spans.get(value).map_or(0, |span| span.0)
    }

    /// Whether a name declared at `definition` is in scope at `user`. If so, the one always runs before the other.
    pub fn sees(&self, user: Value, definition: Value) -> bool {
        let (start, end) = self.spans[definition];
        (start + 1..=end).contains(&self.position(user))
    }

    /// Whether `definition` is in a block, and yet not in scope at `user`.
    #[inline]
    pub fn hides(&self, definition: Value, user: Value) -> bool {
        let ((start, end), position) = (self.spans[definition], self.spans[user].0);
        (start != 0) & ((position <= start) | (position > end))
    }

    fn number_straight_line(&mut self, contents: &[Value]) {
        let first = self.last + 1;
        self.last += contents.len() as u32;
        (first..).zip(contents).for_each(|(position, &value)| self.spans[value] = (position, self.last));
    }

    /// Returns how many instructions of `block` come before one that can continue the enclosing loop, if one can.
    fn number(&mut self, m: &Module, block: Block) -> Option<usize> {
        let mut first_continue = None;
        for (index, &value) in m.blocks[block].iter().enumerate() {
            self.last += 1;
            self.spans[value].0 = self.last;
            let op = m.op(value);
            if matches!(op, Op::Continue) || op.has_blocks() && self.number_construct(m, value) {
                first_continue.get_or_insert(index);
            }
        }
        let last = self.last;
        m.blocks[block].iter().for_each(|&value| self.spans[value].1 = last);
        first_continue
    }

    /// Returns whether something inside `construct` can continue the enclosing loop.
    fn number_construct(&mut self, m: &Module, construct: Value) -> bool {
        let Op::Loop(body, continuing) = m.op(construct) else {
            let children = m.child_indices(construct).map(|index| m.child(construct, index));
            return children.filter(|&child| self.number(m, child).is_some()).count() > 0;
        };
        // The continuing block sees what the body declares before it can first be cut short.
        let always_run = self.number(m, body).unwrap_or(usize::MAX);
        self.number(m, continuing);
        m.blocks[body].iter().take(always_run).for_each(|&declared| self.spans[declared].1 = self.last);
        false
    }
}
