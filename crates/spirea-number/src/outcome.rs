//! What an operation comes to.

use crate::number::Number;

/// Why an operation has no true result, and which value stands in for it. Rounding a float is not a fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The type cannot hold the result. An integer wraps. A float is infinite, or the last of a type without infinity.
    Overflow,
    /// A float that is converted is outside the integer type. The value is the nearest limit, and 0 for a NaN.
    OutOfRange,
    /// Floats follow IEEE 754. An integer quotient is the limit on the dividend's side, and a remainder the dividend.
    DivisionByZero,
    /// A shift count is negative, or not less than the width. Every bit is shifted out.
    ShiftTooFar,
    /// Operands that are not NaN gave NaN.
    NotANumber,
    /// The operation is not for these types. The value is the first operand.
    WrongType,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Outcome {
    pub value: Number,
    pub fault: Option<Fault>,
}

impl Outcome {
    #[inline]
    pub(crate) fn new(value: Number, fault: Option<Fault>) -> Self {
        Self { value, fault }
    }

    /// The value, for a language in which every fault is an error.
    #[inline]
    pub fn checked(self) -> Result<Number, Fault> {
        self.fault.map_or(Ok(self.value), Err)
    }

    /// The value, for a language in which overflow is defined and the other faults are not.
    #[inline]
    pub fn wrapping(self) -> Option<Number> {
        matches!(self.fault, None | Some(Fault::Overflow)).then_some(self.value)
    }
}

impl From<Number> for Outcome {
    #[inline]
    fn from(value: Number) -> Self {
        Self { value, fault: None }
    }
}
