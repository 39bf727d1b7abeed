//! Conversions and operators.

use spirea_number::{Comparison, Fault, Number};

use super::{Evaluated, Numbers, Value, show};
use crate::operator::{Binary, Unary};
use crate::types::{Numeric, Scalar};

#[inline]
pub(crate) fn convert(number: Number, to: Scalar) -> Evaluated<Number> {
    let from = Scalar::of_number(number.ty());
    let misfit = || Err(format!("`{to}` cannot hold {}", show(number)));
    if to.is_float() && from.is_float() {
        let value = number.to_f64();
        return if value.abs() > to.greatest_float() {
            misfit()
        } else {
            Ok(Number::from_f64(to.number_type(), value))
        };
    } else if from.is_float() && to.is_integer() {
        let (least, greatest) = from.convertible_range(to);
        return Ok(Number::from_f64(to.number_type(), number.to_f64().clamp(least, greatest)));
    } else if to == Scalar::F16 && number.to_f64().abs() > to.greatest_float() {
        return misfit();
    }
    let outcome = number.convert(to.number_type());
    if outcome.fault.is_some() && from.is_abstract() { misfit() } else { Ok(outcome.value) }
}

pub(crate) fn unary(op: Unary, operand: Value) -> Numbers {
    let op = if op == Unary::Negate { spirea_number::Unary::Negate } else { spirea_number::Unary::Not };
    operand.numbers.iter().map(|number| number.unary(op).value).collect()
}

/// The errors that a constant right operand gives whatever the left is. `left` is the type of that.
pub(crate) fn check_right_operand(op: Binary, left: Scalar, right: Value) -> Evaluated<()> {
    let mut bits = right.numbers.iter().map(|number| number.bits());
    match op {
        Binary::Divide | Binary::Remainder if left.is_integer() && bits.any(|it| it == 0) => {
            Err("this divides by zero".to_owned())
        }
        _ if op.is_shift() && !left.is_abstract() && bits.any(|it| it >= 32) => {
            Err(format!("`{left}` cannot be shifted by more than 31 bits"))
        }
        _ => Ok(()),
    }
}

pub(crate) fn binary(op: Binary, left: Value, right: Value, result: Numeric) -> Evaluated<Numbers> {
    let has_matrix = left.ty.is_matrix() || right.ty.is_matrix();
    if op == Binary::Multiply && has_matrix && !left.ty.is_scalar() && !right.ty.is_scalar() {
        return product(left, right);
    }
    (0..result.count()).map(|index| scalar(op, left.at(index), right.at(index))).collect()
}

/// The product of linear algebra. A vector on the left is a row.
fn product(left: Value, right: Value) -> Evaluated<Numbers> {
    let rows = if left.ty.is_matrix() { usize::from(left.ty.rows) } else { 1 };
    let mut numbers = Numbers::new();
    for column in right.numbers.chunks(right.ty.rows.into()) {
        for row in 0..rows {
            let row: Numbers = left.numbers[row..].iter().step_by(rows).copied().collect();
            numbers.push(dot(&row, column)?);
        }
    }
    Ok(numbers)
}

pub(super) fn dot(left: &[Number], right: &[Number]) -> Evaluated<Number> {
    let mut sum = multiply(left[0], right[0])?;
    for (&left, &right) in left.iter().zip(right).skip(1) {
        sum = add(sum, multiply(left, right)?)?;
    }
    Ok(sum)
}

pub(super) fn add(left: Number, right: Number) -> Evaluated<Number> {
    scalar(Binary::Add, left, right)
}

pub(super) fn subtract(left: Number, right: Number) -> Evaluated<Number> {
    scalar(Binary::Subtract, left, right)
}

pub(super) fn multiply(left: Number, right: Number) -> Evaluated<Number> {
    scalar(Binary::Multiply, left, right)
}

pub(super) fn divide(left: Number, right: Number) -> Evaluated<Number> {
    scalar(Binary::Divide, left, right)
}

fn scalar(op: Binary, left: Number, right: Number) -> Evaluated<Number> {
    use spirea_number::Binary as Arithmetic;
    let compare = |comparison| Ok(Number::from_bool(left.compare(comparison, right)));
    let arithmetic = match op {
        Binary::Add => Arithmetic::Add,
        Binary::Subtract => Arithmetic::Subtract,
        Binary::Multiply => Arithmetic::Multiply,
        Binary::Divide => Arithmetic::Divide,
        Binary::Remainder => Arithmetic::Remainder,
        Binary::And => Arithmetic::And,
        Binary::Or => Arithmetic::Or,
        Binary::Xor => Arithmetic::Xor,
        Binary::ShiftLeft => Arithmetic::ShiftLeft,
        Binary::ShiftRight => Arithmetic::ShiftRight,
        Binary::Equal => return compare(Comparison::Equal),
        Binary::NotEqual => return compare(Comparison::NotEqual),
        Binary::Less => return compare(Comparison::Less),
        Binary::LessEqual => return compare(Comparison::LessEqual),
        Binary::Greater => return compare(Comparison::Greater),
        Binary::GreaterEqual => return compare(Comparison::GreaterEqual),
    };
    let ty = Scalar::of_number(left.ty());
    let mut outcome = left.binary(arithmetic, right);
    if op == Binary::Remainder && ty.is_integer() {
        // It fails where the quotient does.
        outcome.fault = left.binary(Arithmetic::Divide, right).fault;
    }
    let wraps =
        matches!(ty, Scalar::I32 | Scalar::U32) && matches!(op, Binary::Add | Binary::Subtract | Binary::Multiply);
    match outcome.fault {
        None => Ok(outcome.value),
        Some(Fault::Overflow) if wraps => Ok(outcome.value),
        Some(Fault::ShiftTooFar) if op == Binary::ShiftRight || left.bits() == 0 => Ok(outcome.value),
        Some(Fault::DivisionByZero) => Err("this divides by zero".to_owned()),
        Some(_) => Err(format!("`{ty}` cannot hold {} {op} {}", show(left), show(right))),
    }
}
