//! Expressions.

use spirea_ir::{Op, Type, Value};

use super::Dialect;
use crate::print::operators::Looseness;
use crate::print::writer::Writer;

impl<D: Dialect> Writer<'_, D> {
    /// Constructions and conversions are calls of their type, and the name of an intrinsic is a [template](Self::template).
    pub fn c_operation(&mut self, value: Value) {
        let m = self.m;
        let (ty, first) = (m.ty(value), m.arg(value, 0));
        match m.op(value) {
            Op::Let | Op::Override(_) => self.expression(first),
            Op::Load => D::place(self, first),
            Op::Extract => self.extract(first, m.arg(value, 1)),
            Op::Swizzle(picks) => self.swizzle(first, &picks[..ty.components() as usize]),
            Op::Negate | Op::Not => self.unary(value),
            Op::Binary(op) => self.binary(op, first, m.arg(value, 1)),
            Op::Select => {
                self.operand(first, Looseness::Other);
                self.put(" ? ");
                self.operand(m.arg(value, 1), Looseness::Other);
                self.put(" : ");
                self.operand(m.arg(value, 2), Looseness::Other);
            }
            Op::Composite if self.is_splat(value) => {
                self.ty(ty);
                self.arguments([first]);
            }
            Op::Construct | Op::Composite | Op::Convert => {
                self.ty(ty);
                self.arguments(m.args(value));
            }
            Op::Call(function) => {
                self.function_name(function);
                self.arguments(m.args(value));
            }
            Op::Intrinsic(id) => self.template(m.intrinsics[id].name, value),
            op => unreachable!("the target neither lowers nor spells {op:?}"),
        }
    }

    /// Whether a literal is a vector of one number.
    pub fn is_splat(&self, literal: Value) -> bool {
        let m = self.m;
        matches!(m.ty(literal), Type::Vector(..)) && m.args(literal).all(|it| m.op(it) == m.op(m.arg(literal, 0)))
    }

    pub fn c_looseness(&self, value: Value) -> Looseness {
        match self.schedule.inline_op(value) {
            Some(Op::Select) => Looseness::Choice,
            Some(Op::Let) => <D as Dialect>::looseness(self, self.m.arg(value, 0)),
            _ => self.schedule.looseness(value),
        }
    }

    /// Writes `value` by a template, which must make a primary expression or a statement.
    ///
    /// `$0` to `$9` are operands, `$*` is all of them, and `$T` is the result's type. A template with no `$` is the name
    /// of a function. Each operand may be written only once, since it may be a whole computation.
    pub fn template(&mut self, template: &str, value: Value) {
        let m = self.m;
        let (mut before, mut rest) = up_to_key(template);
        self.put(before);
        if rest.is_empty() {
            return self.arguments(m.args(value));
        }
        while let [_, key, ..] = *rest.as_bytes() {
            let (after, later) = up_to_key(&rest[2..]);
            match key {
                b'T' => self.ty(m.ty(value)),
                b'*' => self.separated(m.args(value), Self::argument),
                digit => {
                    let operand = m.arg(value, usize::from(digit - b'0'));
                    let is_enclosed = matches!(before.as_bytes(), [.., b'(' | b'['] | [.., b',', b' ']);
                    let is_alone = is_enclosed && matches!(after.as_bytes(), [b')' | b']' | b',', ..]);
                    if is_alone || m.op(operand).is_place() { self.argument(operand) } else { self.primary(operand) }
                }
            }
            self.put(after);
            (before, rest) = (after, later);
        }
    }

    /// Writes a list in parentheses.
    pub fn arguments(&mut self, arguments: impl IntoIterator<Item = Value>) {
        self.put("(");
        self.separated(arguments, Self::argument);
        self.put(")");
    }

    /// Writes a value or a place.
    pub fn argument(&mut self, argument: Value) {
        if self.m.op(argument).is_place() { D::place(self, argument) } else { self.expression(argument) }
    }

    pub fn c_place(&mut self, place: Value) {
        self.value_name(self.m.root(place));
        self.path(place);
    }
}

/// The text before the first `$` of `template`, and the rest.
fn up_to_key(template: &str) -> (&str, &str) {
    template.split_at(template.bytes().position(|byte| byte == b'$').unwrap_or(template.len()))
}
