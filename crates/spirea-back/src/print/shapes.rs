//! The statements that a schedule allows: declarations with values, `else if`, `for` and `while`.

use spirea_ir::{Block, Module, Op, Value};

use super::schedule::Schedule;

/// A loop that can be written with its test, and its step, in a header.
pub struct Header {
    /// The condition that ends it.
    pub exit: Value,
    pub step: Option<Value>,
    /// Where the rest of its body starts.
    pub rest: usize,
}

/// Whether something in `block` continues the loop around it.
pub fn continues(m: &Module, block: Block) -> bool {
    m.blocks[block].iter().any(|&value| match m.op(value) {
        Op::If(..) | Op::Switch(_) => m.child_indices(value).any(|index| continues(m, m.child(value, index))),
        op => matches!(op, Op::Continue),
    })
}

impl Schedule<'_> {
    /// The operation that `value` is written as where it is used, if it is not written as a name.
    #[inline]
    pub fn inline_op(&self, value: Value) -> Option<Op> {
        Some(self.m.op(value)).filter(|op| self.is_inline(value) || op.is_literal())
    }

    /// The position of the last instruction inside `value`, or its own.
    pub fn end_of(&self, value: Value) -> u32 {
        let last = self.m.children(value).iter().rev().find_map(|&child| self.m.blocks[child].last().copied());
        last.map_or(self.position(value), |last| self.end_of(last))
    }

    /// Whether `value` is written as a read of `place`.
    pub fn reads(&self, value: Value, place: Value) -> bool {
        let m = self.m;
        let source = self.m.arg(value, 0);
        let is_same =
            |a: Value, b: Value| a == b || m.constant_index(a).is_some_and(|it| Some(it) == m.constant_index(b));
        matches!(self.inline_op(value), Some(Op::Load))
            && m.root(source) == m.root(place)
            && m.arg_count(source) == m.arg_count(place)
            && m.path(source).zip(m.path(place)).all(|(a, b)| is_same(a, b))
    }

    /// A phi that keeps its value stores it back.
    #[inline]
    pub fn changes_nothing(&self, value: Value) -> bool {
        let m = self.m;
        matches!(m.op(value), Op::Store)
            && matches!(m.op(m.arg(value, 0)), Op::Local)
            && self.reads(m.arg(value, 1), m.arg(value, 0))
    }

    /// Whether `store` is where its variable is declared.
    pub fn declares(&self, store: Value) -> bool {
        let place = self.m.arg(store, 0);
        matches!(self.m.op(store), Op::Store)
            && matches!(self.m.op(place), Op::Local)
            && self.declaration(place) == Some(store)
    }

    /// The instructions of `block` that are statements of their own, with their indices.
    pub fn written(&self, block: Block) -> impl Iterator<Item = (usize, Value)> {
        let all = self.m.blocks[block].iter().copied().enumerate();
        all.filter(|&(_, value)| !self.is_inline(value) && !self.changes_nothing(value))
    }

    pub fn only_statement(&self, block: Block) -> Option<Value> {
        let mut written = self.written(block);
        written.next().filter(|_| written.next().is_none()).map(|it| it.1)
    }

    /// The condition on which a loop ends before anything else happens in it, and where the rest of its body starts.
    pub fn opening_test(&self, repeat: Value) -> Option<(Value, usize)> {
        let m = self.m;
        let Op::Loop(body, _) = m.op(repeat) else { return None };
        let (index, test) = self.written(body).next()?;
        let Op::If(then, otherwise) = m.op(test) else { return None };
        let only_leaves = self.only_statement(then).is_some_and(|it| m.op(it) == Op::Break(repeat));
        (only_leaves && self.written(otherwise).next().is_none()).then(|| (m.arg(test, 0), index + 1))
    }

    /// The condition that ends a `do` loop, if the continuing block is no more than that.
    pub fn closing_test(&self, repeat: Value) -> Option<Value> {
        let Op::Loop(_, continuing) = self.m.op(repeat) else { return None };
        let test = self.only_statement(continuing)?;
        (matches!(self.m.op(test), Op::BreakIf) && self.needs_nothing_after(test, repeat)).then(|| self.m.arg(test, 0))
    }

    /// The header that a loop can have.
    pub fn header(&self, repeat: Value) -> Option<Header> {
        let m = self.m;
        let Op::Loop(_, continuing) = m.op(repeat) else { return None };
        let (exit, rest) = self.opening_test(repeat)?;
        let step = self.only_statement(continuing);
        let has_plain_step = step.map_or(self.written(continuing).next().is_none(), |step| {
            matches!(m.op(step), Op::Store) && !self.declares(step) && self.needs_nothing_after(step, repeat)
        });
        has_plain_step.then_some(Header { exit, step, rest })
    }

    /// Whether `value` names only what is declared before `limit`.
    fn needs_nothing_after(&self, value: Value, limit: Value) -> bool {
        let position = |it| self.position(it);
        let mut holds = true;
        self.m.inputs(value, &mut |input| {
            let declared = if matches!(self.m.op(input), Op::Local) { self.declaration(input) } else { Some(input) };
            holds &= match self.is_inline(input) {
                true => self.needs_nothing_after(input, limit),
                false => declared.is_none_or(|it| position(it) < position(limit)),
            };
        });
        holds
    }

    /// Whether `store` declares a variable that only the `for` loop after it uses.
    pub fn counts(&self, store: Value, repeat: Value) -> bool {
        matches!(self.m.op(repeat), Op::Loop(..))
            && self.declares(store)
            && self.mentions(self.m.arg(store, 0))[1] <= self.end_of(repeat)
            && self.header(repeat).is_some_and(|header| header.step.is_some())
    }
}
