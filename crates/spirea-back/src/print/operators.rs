//! Operators, and the parentheses that they need in any language of the C family.

use spirea_ir::{Binary, Kind, Op, Type, Value};

use super::schedule::Schedule;

/// How loosely an expression is bound together. Languages differ on those after `Sum`, and readers forget, so they have
/// an order only under comparison and logic.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Looseness {
    Primary,
    Unary,
    Product,
    Sum,
    Comparison,
    /// Shifts, and the operators of bits and of logic.
    Other,
    /// `?:`
    Choice,
}

fn looseness(op: Binary) -> Looseness {
    match op {
        Binary::Multiply | Binary::Divide | Binary::Remainder | Binary::Modulo => Looseness::Product,
        Binary::Add | Binary::Subtract => Looseness::Sum,
        op if op.is_comparison() => Looseness::Comparison,
        _ => Looseness::Other,
    }
}

pub fn operator(op: Binary, ty: Type) -> &'static str {
    match op {
        Binary::Add => "+",
        Binary::Subtract => "-",
        Binary::Multiply => "*",
        Binary::Divide => "/",
        Binary::Remainder | Binary::Modulo => "%",
        Binary::And if ty == Type::BOOL => "&&",
        Binary::Or if ty == Type::BOOL => "||",
        Binary::And => "&",
        Binary::Or => "|",
        Binary::Xor => "^",
        Binary::ShiftLeft => "<<",
        Binary::ShiftRight => ">>",
        Binary::Equal => "==",
        Binary::NotEqual => "!=",
        Binary::Less => "<",
        Binary::LessEqual => "<=",
        Binary::Greater => ">",
        Binary::GreaterEqual => ">=",
    }
}

impl Schedule<'_> {
    /// That of `value` as it is written where it is used.
    pub fn looseness(&self, value: Value) -> Looseness {
        let is_negative = |bits: u64| {
            self.m
                .ty(value)
                .scalar()
                .is_some_and(|it| matches!(it.kind, Kind::Signed | Kind::Float) && bits >> (it.bits - 1) != 0)
        };
        match self.inline_op(value) {
            Some(Op::Binary(op)) => looseness(op),
            Some(Op::Negate | Op::Not) => Looseness::Unary,
            Some(Op::Constant(bits)) if is_negative(bits) => Looseness::Unary,
            _ => Looseness::Primary,
        }
    }

    /// The loosest that each operand of `op` may be without parentheses.
    pub fn operand_looseness(&self, op: Binary, left: Value) -> [Looseness; 2] {
        let own = looseness(op);
        let right = match own {
            Looseness::Sum => Looseness::Product,
            Looseness::Comparison => Looseness::Sum,
            Looseness::Other if self.m.ty(left) == Type::BOOL => Looseness::Comparison,
            _ => Looseness::Unary,
        };
        let chains =
            matches!(op, Binary::And | Binary::Or | Binary::Xor) && self.inline_op(left) == Some(Op::Binary(op));
        [if chains || own <= Looseness::Sum { own } else { right }, right]
    }
}
