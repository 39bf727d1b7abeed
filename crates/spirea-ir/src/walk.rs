//! Visiting and rewriting instructions, in the order in which they are written.

use std::cell::Cell;
use std::convert::Infallible;
use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use crate::{Block, FunctionId, Has, Inst, Length, Marks, Module, Name, Op, Result, Value, Values, few};

/// What a rewrite does with an instruction. Whatever it has built meanwhile goes in before it.
#[derive(Clone, Copy, Debug)]
pub enum Edit {
    Keep,
    Remove,
    /// Removes it, and has its users use this value.
    Replace(Value),
}

impl Module {
    /// The blocks directly inside an instruction.
    #[inline]
    pub fn children(&self, value: Value) -> SmallVec<[Block; 4]> {
        match self.op(value) {
            Op::If(first, second) | Op::Loop(first, second) => smallvec![first, second],
            Op::Switch(cases) => few(self.cases[cases].iter().map(|case| case.body)),
            _ => SmallVec::new(),
        }
    }

    /// With [`Self::child`], this gives the [children](Self::children) to a walk that does without their list.
    #[inline]
    pub fn child_indices(&self, value: Value) -> Range<usize> {
        match self.op(value) {
            Op::If(..) | Op::Loop(..) => 0..2,
            Op::Switch(cases) => 0..self.cases[cases].len(),
            _ => 0..0,
        }
    }

    #[inline]
    pub fn child(&self, construct: Value, index: usize) -> Block {
        match self.op(construct) {
            Op::If(first, second) | Op::Loop(first, second) => [first, second][index],
            Op::Switch(cases) => self.cases[cases][index].body,
            _ => unreachable!("only a construct has blocks"),
        }
    }

    /// Whether `value` is an `if true` with no `else`: a construct that is only there to be broken out of.
    pub(crate) fn is_plain_block(&self, value: Value) -> bool {
        matches!(self.op(value), Op::If(_, otherwise) if self.blocks[otherwise].is_empty())
            && self.op(self.arg(value, 0)) == Op::Constant(1)
    }

    /// Visits each instruction of `block`, and after each the instructions inside it.
    pub fn visit(&self, block: Block, visitor: &mut impl FnMut(Value)) {
        for &value in &self.blocks[block] {
            let has_blocks = self.op(value).has_blocks();
            visitor(value);
            if has_blocks {
                for index in self.child_indices(value) {
                    self.visit(self.child(value, index), visitor);
                }
            }
        }
    }

    /// Visits each instruction of each function, callees first.
    pub fn visit_all(&self, mut visitor: impl FnMut(FunctionId, Value)) {
        for &function in &self.call_order {
            self.visit(self.functions[function].body, &mut |value| visitor(function, value));
        }
    }

    /// Visits each `If`, `Switch` and `Loop` of each function, in the same order.
    pub fn visit_constructs(&self, visitor: &mut dyn FnMut(Value)) {
        fn visit(m: &Module, block: Block, visitor: &mut dyn FnMut(Value)) {
            for &construct in m.blocks[block].iter().filter(|&&value| m.op(value).has_blocks()) {
                visitor(construct);
                m.child_indices(construct).for_each(|index| visit(m, m.child(construct, index), visitor));
            }
        }
        self.call_order.iter().for_each(|&function| visit(self, self.functions[function].body, visitor));
    }

    /// Visits what an instruction uses: its operands, and for a place the variable and the indices.
    #[inline(always)]
    pub fn inputs(&self, value: Value, visitor: &mut impl FnMut(Value)) {
        for arg in self.args(value) {
            match self.op(arg) {
                op if op.is_derived_place() => self.inputs_of_place(arg, visitor),
                Op::Absent => {}
                _ => visitor(arg),
            }
        }
    }

    fn inputs_of_place(&self, place: Value, visitor: &mut impl FnMut(Value)) {
        self.inputs(place, visitor);
    }

    /// Like [`Self::inputs`], but may also visit [`Value::NONE`]. Whether there is a second operand is hard to
    /// predict, and this does not ask.
    #[inline(always)]
    pub fn padded_inputs(&self, value: Value, mut visitor: impl FnMut(Value)) {
        let visitor = &mut visitor;
        let Inst { operands: [first, second, ..], operand_count, .. } = self[value];
        self.padded_input(first, visitor);
        self.padded_input(second, visitor);
        if operand_count > 2 {
            self.raw_operands(value)[2..].iter().for_each(|&operand| self.padded_input(operand, visitor));
        }
    }

    #[inline(always)]
    fn padded_input(&self, operand: Value, visitor: &mut impl FnMut(Value)) {
        if self.op(operand).is_indirect() { self.inputs_behind(operand, visitor) } else { visitor(operand) }
    }

    #[inline(never)]
    fn inputs_behind(&self, operand: Value, visitor: &mut impl FnMut(Value)) {
        let operand = self.resolve(operand);
        if self.op(operand).is_derived_place() { self.inputs(operand, visitor) } else { visitor(operand) }
    }

    /// Changes what an instruction uses. Places are shared, so one that changes is copied.
    pub fn map_inputs(&mut self, value: Value, map: &mut impl FnMut(&mut Self, Value) -> Value) {
        for (index, operand) in self.arg_list(value).into_iter().enumerate() {
            let mapped = self.map_operand(operand, map);
            self.set_arg(value, index, mapped);
        }
    }

    pub fn map_operand(&mut self, operand: Value, map: &mut impl FnMut(&mut Self, Value) -> Value) -> Value {
        let Inst { op, ty, .. } = self[operand];
        if !op.is_derived_place() {
            return if matches!(op, Op::Absent) { operand } else { map(self, operand) };
        }
        let old = self.arg_list(operand);
        let new: Values = old.iter().map(|&part| self.map_operand(part, map)).collect();
        match op {
            _ if new == old => operand,
            Op::Access => self.access(new[0], &new[1..]),
            _ => self.make(op, ty, &new),
        }
    }

    /// Offers only the last instruction of `block` to `editor`, which may build others before it.
    pub fn rewrite_last(&mut self, block: Block, editor: impl FnOnce(&mut Self, Value)) {
        let Some(last) = self.blocks[block].pop() else { return };
        self.append(block, |m| {
            m.origin = m[last].origin;
            editor(m, last);
            m.place(last);
        });
    }

    /// Offers each instruction of `block` to `editor`, after the instructions inside it. Meanwhile the
    /// enclosing blocks read as empty.
    pub fn try_rewrite<E>(
        &mut self,
        block: Block,
        editor: &mut impl FnMut(&mut Self, Value) -> std::result::Result<Edit, E>,
    ) -> std::result::Result<(), E> {
        let mut contents = std::mem::take(&mut self.blocks[block]);
        let start = self.pending.len();
        // Until something is built, what is kept stays in its vector.
        let mut in_place = 0;
        let slots = Cell::from_mut(&mut contents[..]).as_slice_of_cells();
        for value in slots.iter().map(Cell::get) {
            if self.op(value).has_blocks() {
                self.try_rewrite_inside(value, editor)?;
            }
            self.origin = self[value].origin;
            match editor(self, value)? {
                Edit::Keep if self.pending.len() == start => {
                    slots[in_place].set(value);
                    in_place += 1;
                }
                Edit::Keep => self.place(value),
                Edit::Remove => {}
                Edit::Replace(new) => self.succeed(value, new),
            }
        }
        contents.truncate(in_place);
        self.put_back(block, contents, start);
        Ok(())
    }

    #[inline(never)]
    fn try_rewrite_inside<E>(
        &mut self,
        construct: Value,
        editor: &mut impl FnMut(&mut Self, Value) -> std::result::Result<Edit, E>,
    ) -> std::result::Result<(), E> {
        for index in self.child_indices(construct) {
            let child = self.child(construct, index);
            if !self.blocks[child].is_empty() {
                self.try_rewrite(child, editor)?;
            }
        }
        Ok(())
    }

    /// Has `new` take over the uses of `old`, and its name if it can.
    #[inline(never)]
    fn succeed(&mut self, old: Value, new: Value) {
        if self[new].name == Name::NONE && !self.op(new).floats() {
            self[new].name = self[old].name;
        }
        self.replace(old, new);
    }

    /// Fills `block` with what a rewrite has `kept` in place, and then with the pending values from `start` on.
    #[inline(never)]
    fn put_back(&mut self, block: Block, kept: Vec<Value>, start: usize) {
        self.blocks[block] = kept;
        if self.pending.len() > start {
            self.extend_with_pending(start, block);
        }
    }

    pub fn rewrite(&mut self, block: Block, mut editor: impl FnMut(&mut Self, Value) -> Edit) {
        let Ok(()) = self.try_rewrite::<Infallible>(block, &mut |m, value| Ok(editor(m, value)));
    }

    /// Rewrites the override expressions and every function, unless that makes the module grow too much.
    pub fn try_rewrite_all(&mut self, mut editor: impl FnMut(&mut Self, Value) -> Result<Edit>) -> Result {
        let mut editor = |m: &mut Self, value| match editor(m, value)? {
            Edit::Keep => Ok(Edit::Keep),
            edit => m.check_growth().map(|()| edit),
        };
        self.roots().iter().try_for_each(|&block| self.try_rewrite(block, &mut editor))
    }

    pub fn rewrite_all(&mut self, mut editor: impl FnMut(&mut Self, Value) -> Edit) {
        let mut editor = |m: &mut Self, value| Ok::<_, Infallible>(editor(m, value));
        let Ok(()) = self.roots().iter().try_for_each(|&block| self.try_rewrite(block, &mut editor));
    }

    /// Marks each instruction of `function` as [precise](Marks::PRECISE).
    pub fn make_precise(&mut self, function: FunctionId) {
        self.contents |= Has::PRECISE;
        self.rewrite(self.functions[function].body, |m, value| {
            m[value].marks |= Marks::PRECISE;
            Edit::Keep
        });
    }

    /// A copy of [`Module::call_order`], to go through while the module changes.
    #[inline(never)]
    pub fn live_functions(&self) -> SmallVec<[FunctionId; 4]> {
        few(self.call_order.iter().copied())
    }

    /// The block of overrides, if there are any, then each function's body, callees first.
    #[inline(never)]
    pub fn roots(&self) -> SmallVec<[Block; 8]> {
        let mut roots = SmallVec::new();
        if !self.blocks[self.overrides].is_empty() {
            roots.push(self.overrides);
        }
        self.call_order.iter().for_each(|&function| roots.push(self.functions[function].body));
        roots
    }

    /// Visits the values that declarations use: workgroup sizes, initializers and the lengths of arrays.
    pub fn visit_declared_values(&self, visitor: &mut dyn FnMut(Value)) {
        let mut visit = |value: Value| {
            if value != Value::NONE {
                visitor(self.resolve(value));
            }
        };
        for entry in &self.entry_points {
            entry.workgroup_size.into_iter().for_each(&mut visit);
        }
        for global in self.globals.values() {
            visit(global.initializer);
        }
        for array in self.types.arrays.values() {
            if let Length::Override(length) | Length::Specialized { value: length, .. } = array.length {
                visit(length);
            }
        }
    }

    /// Works out [`Module::call_order`] again. Returns a function that comes to call itself, if there is one.
    pub fn order_calls(&mut self) -> Option<FunctionId> {
        if let ([entry], 1) = (&self.entry_points[..], self.functions.len()) {
            self.call_order = few([entry.function]);
            return None;
        }
        // `None` for a function that has not been seen.
        let mut is_done = self.functions.small_table::<Option<bool>>();
        let mut recursive = None;
        let mut pending: SmallVec<[_; 8]> = few(self.entry_points.iter().rev().map(|entry| (entry.function, false)));
        self.call_order.clear();
        while let Some((function, callees_done)) = pending.pop() {
            if callees_done {
                self.call_order.push(function);
                is_done[function] = Some(true);
            } else if is_done[function] == Some(false) {
                recursive = Some(function);
            } else if is_done[function].is_none() {
                is_done[function] = Some(false);
                pending.push((function, true));
                let first_callee = pending.len();
                if self.functions.len() > self.entry_points.len() {
                    self.visit(self.functions[function].body, &mut |value| {
                        if let Op::Call(callee) = self.op(value) {
                            pending.push((callee, false));
                        }
                    });
                }
                pending[first_callee..].reverse();
            }
        }
        recursive
    }
}
