//! Expressions, with the parentheses that they need and few others.

use spirea_ir::{Binary, Kind, Op, Type, Value};

use super::{Language, Writer};
use crate::print::operators::{Looseness, operator};

const COMPONENTS: [u8; 4] = *b"xyzw";

impl<L: Language> Writer<'_, L> {
    /// Writes a use of `value`.
    pub fn expression(&mut self, value: Value) {
        match self.schedule.inline_op(value) {
            Some(op) if op.is_literal() => L::literal(self, value),
            Some(_) => self.definition(value),
            None => self.value_name(value),
        }
    }

    /// Writes `value`, in parentheses if it is looser than `most`.
    pub fn operand(&mut self, value: Value, most: Looseness) {
        let Some(op) = self.schedule.inline_op(value) else { return self.value_name(value) };
        if L::looseness(self, value) <= most {
            return if op.is_literal() { L::literal(self, value) } else { self.definition(value) };
        }
        self.put("(");
        self.expression(value);
        self.put(")");
    }

    pub fn primary(&mut self, value: Value) {
        self.operand(value, Looseness::Primary);
    }

    /// Writes the opposite of a Boolean.
    pub fn opposite(&mut self, value: Value) {
        let [left, right] = self.m.first_args(value);
        match self.schedule.inline_op(value) {
            Some(Op::Not) => self.expression(left),
            // Between floats `!=` will not do, since some compilers' is false for a NaN.
            Some(Op::Binary(op))
                if let Some(op) = op.opposite(self.m.ty(left))
                    && self.m.ty(left).kind() != Some(Kind::Float) =>
            {
                self.binary(op, left, right);
            }
            _ => {
                self.put("!");
                self.primary(value);
            }
        }
    }

    /// Writes how `value` is computed.
    #[inline]
    pub fn definition(&mut self, value: Value) {
        if self.is_traced { self.traced_operation(value) } else { L::operation(self, value) }
    }

    #[cold]
    fn traced_operation(&mut self, value: Value) {
        self.traced(self.m[value].origin, |w| L::operation(w, value));
    }

    pub fn binary(&mut self, op: Binary, left: Value, right: Value) {
        let ty = self.m.ty(left);
        let [most_left, most_right] = self.schedule.operand_looseness(op, left);
        self.operand(left, most_left);
        self.put(" ");
        self.put_short(operator(op, ty));
        self.put(" ");
        self.operand(right, most_right);
    }

    /// Writes a `Negate` or a `Not`.
    pub fn unary(&mut self, value: Value) {
        let not = if self.m.ty(value).kind() == Some(Kind::Bool) { "!" } else { "~" };
        self.put_short(if self.m.op(value) == Op::Not { not } else { "-" });
        self.primary(self.m.arg(value, 0));
    }

    pub fn extract(&mut self, whole: Value, index: Value) {
        self.primary(whole);
        self.part(self.m.ty(whole), index);
    }

    pub fn swizzle(&mut self, vector: Value, picks: &[u8]) {
        self.primary(vector);
        self.put(".");
        picks.iter().for_each(|&pick| self.component(pick.into()));
    }

    pub fn component(&mut self, index: usize) {
        self.out.push_ascii(COMPONENTS[index]);
    }

    /// Writes what leads from its variable to `place`.
    pub fn path(&mut self, place: Value) {
        let m = self.m;
        if !matches!(m.op(place), Op::Access) {
            return;
        }
        let mut ty = m.ty(m.root(place));
        for index in (1..m.arg_count(place)).map(|step| m.arg(place, step)) {
            self.part(ty, index);
            ty = m.part_type(ty, index);
        }
    }

    /// Writes what picks a part out of a `ty`.
    pub fn part(&mut self, ty: Type, index: Value) {
        match (ty, self.m.constant_index(index)) {
            (Type::Struct(id), Some(index)) => {
                self.put(".");
                L::member(self, id, index);
            }
            (Type::Vector(..), Some(index @ ..4)) => {
                self.put(".");
                self.component(index as usize);
            }
            _ => {
                self.put("[");
                self.index(index);
                self.put("]");
            }
        }
    }

    /// Writes an integer whose type does not matter.
    pub fn index(&mut self, index: Value) {
        match self.m.constant_index(index).and_then(|it| i32::try_from(it).ok()) {
            Some(number) => self.number(number),
            None => self.expression(index),
        }
    }
}
