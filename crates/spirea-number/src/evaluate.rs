//! Arithmetic, logic and comparisons.

use std::cmp::Ordering;

use crate::convert::{rounded, wrapped};
use crate::float::Float;
use crate::number::Number;
use crate::outcome::{Fault, Outcome};
use crate::scalar::Scalar;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Negate,
    /// Of each bit, or of a Boolean.
    Not,
}

/// The operands have one type, but for a shift's count, which may be any integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    /// Rounds integers toward zero.
    Divide,
    /// Has the sign of the left operand.
    Remainder,
    /// Has the sign of the right operand.
    Modulo,
    /// Of each bit, or of Booleans, as the next two are.
    And,
    Or,
    Xor,
    /// Overflows as the product with a power of two would.
    ShiftLeft,
    /// Keeps the sign of a signed integer.
    ShiftRight,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    /// The only one that holds when an operand is NaN.
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
}

impl Number {
    pub fn unary(self, op: Unary) -> Outcome {
        match (op, self.ty()) {
            (Unary::Negate, Scalar::Bool) | (Unary::Not, Scalar::Float(_)) => wrong_type(self),
            (Unary::Negate, Scalar::Float(float)) => rounded(float, -self.to_f64()),
            (Unary::Negate, ty) => wrapped(ty, -self.to_i128()),
            (Unary::Not, ty) => Self::from_bits(ty, !self.bits()).into(),
        }
    }

    pub fn binary(self, op: Binary, right: Self) -> Outcome {
        let ty = self.ty();
        let is_shift = matches!(op, Binary::ShiftLeft | Binary::ShiftRight);
        let is_logical = matches!(op, Binary::And | Binary::Or | Binary::Xor);
        let types_agree = if is_shift { right.ty().is_integer() } else { right.ty() == ty };
        match ty {
            _ if !types_agree => wrong_type(self),
            Scalar::Bool if !is_logical => wrong_type(self),
            Scalar::Float(ty) => float(op, ty, self.to_f64(), right.to_f64()).unwrap_or(wrong_type(self)),
            _ => integer(op, ty, self.to_i128(), right.to_i128()),
        }
    }

    /// Compares values, whatever their types. Beside a float, an integer counts as the nearest `f64`.
    pub fn compare(self, op: Comparison, right: Self) -> bool {
        let order = match (self.ty(), right.ty()) {
            (Scalar::Float(_), _) | (_, Scalar::Float(_)) => self.to_f64().partial_cmp(&right.to_f64()),
            _ => Some(self.to_i128().cmp(&right.to_i128())),
        };
        match op {
            Comparison::Equal => order.is_some_and(Ordering::is_eq),
            Comparison::NotEqual => order.is_none_or(Ordering::is_ne),
            Comparison::Less => order.is_some_and(Ordering::is_lt),
            Comparison::LessEqual => order.is_some_and(Ordering::is_le),
            Comparison::Greater => order.is_some_and(Ordering::is_gt),
            Comparison::GreaterEqual => order.is_some_and(Ordering::is_ge),
        }
    }
}

fn wrong_type(first: Number) -> Outcome {
    Outcome::new(first, Some(Fault::WrongType))
}

fn integer(op: Binary, ty: Scalar, left: i128, right: i128) -> Outcome {
    let undefined = |fault, value: i128| Outcome::new(Number::from_bits(ty, value as u64), Some(fault));
    let is_too_far = !(0..ty.width().into()).contains(&right);
    let (least, greatest) = ty.limits();
    let exact = match op {
        Binary::Divide if right == 0 => {
            return undefined(Fault::DivisionByZero, if left < 0 { least } else { greatest });
        }
        Binary::Remainder | Binary::Modulo if right == 0 => return undefined(Fault::DivisionByZero, left),
        Binary::ShiftLeft if is_too_far => return undefined(Fault::ShiftTooFar, 0),
        Binary::ShiftRight if is_too_far => return undefined(Fault::ShiftTooFar, left >> ty.width()),
        Binary::Add => left + right,
        Binary::Subtract => left - right,
        // Only unsigned operands can wrap an `i128`. That leaves it negative, which is still an overflow.
        Binary::Multiply => left.wrapping_mul(right),
        Binary::Divide => left / right,
        Binary::Remainder => left % right,
        Binary::Modulo => (left % right + right) % right,
        Binary::And => left & right,
        Binary::Or => left | right,
        Binary::Xor => left ^ right,
        Binary::ShiftLeft => left << right,
        Binary::ShiftRight => left >> right,
    };
    wrapped(ty, exact)
}

/// An `f64` has more than twice the digits of any narrower type, so rounding to it first changes no result.
fn float(op: Binary, ty: Float, left: f64, right: f64) -> Option<Outcome> {
    let wide = match op {
        Binary::Add => left + right,
        Binary::Subtract => left - right,
        Binary::Multiply => left * right,
        Binary::Divide => left / right,
        Binary::Remainder => left % right,
        Binary::Modulo => float_modulo(left, right),
        Binary::And | Binary::Or | Binary::Xor | Binary::ShiftLeft | Binary::ShiftRight => return None,
    };
    let Outcome { value, fault } = rounded(ty, wide);
    let divides = matches!(op, Binary::Divide | Binary::Remainder | Binary::Modulo);
    let fault = if divides && right == 0.0 {
        Some(Fault::DivisionByZero)
    } else if wide.is_nan() && !left.is_nan() && !right.is_nan() {
        Some(Fault::NotANumber)
    } else if wide.is_infinite() && left.is_finite() && right.is_finite() {
        Some(Fault::Overflow)
    } else {
        fault
    };
    Some(Outcome::new(value, fault))
}

fn float_modulo(left: f64, right: f64) -> f64 {
    let remainder = left % right;
    let has_other_sign = remainder != 0.0 && (remainder < 0.0) != (right < 0.0);
    if has_other_sign { remainder + right } else { remainder.copysign(right) }
}
