//! Conversions between types.

use crate::dyadic::{Dyadic, Rounding};
use crate::float::Float;
use crate::number::Number;
use crate::outcome::{Fault, Outcome};
use crate::scalar::Scalar;

impl Number {
    /// The same value in another type. A float is rounded to the nearest float, and toward zero to an integer.
    #[inline]
    pub fn convert(self, to: Scalar) -> Outcome {
        match (self.ty(), to) {
            (_, Scalar::Bool) => Self::from_bool(self.to_f64() != 0.0).into(),
            (Scalar::Float(_), Scalar::Float(to)) => rounded(to, self.to_f64()),
            (Scalar::Float(_), _) => saturated(to, self.to_f64()),
            (_, Scalar::Float(to)) => {
                // Not by way of an `f64`, which would round twice.
                let integer = self.to_i128();
                let exact = Dyadic { is_negative: integer < 0, mantissa: integer.unsigned_abs() as u64, exponent: 0 };
                rounded_exact(to, exact)
            }
            _ => wrapped(to, self.to_i128()),
        }
    }
}

/// `exact` as an integer of type `ty`.
#[inline]
pub(crate) fn wrapped(ty: Scalar, exact: i128) -> Outcome {
    let value = Number::from_bits(ty, exact as u64);
    Outcome::new(value, (value.to_i128() != exact).then_some(Fault::Overflow))
}

/// `exact` as a float of type `ty`.
pub(crate) fn rounded(ty: Float, exact: f64) -> Outcome {
    if exact.is_finite() {
        return rounded_exact(ty, Dyadic::from_finite(exact));
    }
    let value = Number::from_f64(Scalar::Float(ty), exact);
    let is_kept = if exact.is_nan() { value.to_f64().is_nan() } else { value.to_f64() == exact };
    Outcome::new(value, (!is_kept).then_some(Fault::Overflow))
}

fn rounded_exact(ty: Float, exact: Dyadic) -> Outcome {
    let number = |bits| Number::from_bits(Scalar::Float(ty), bits);
    match ty.fit(exact, Rounding::NearestEven) {
        Ok(bits) => number(bits).into(),
        Err(bits) => Outcome::new(number(bits), Some(Fault::Overflow)),
    }
}

fn saturated(ty: Scalar, exact: f64) -> Outcome {
    let (least, greatest) = ty.limits();
    let whole = exact as i128;
    let nearest = whole.clamp(least, greatest);
    let is_outside = nearest != whole || exact.is_nan();
    Outcome::new(Number::from_bits(ty, nearest as u64), is_outside.then_some(Fault::OutOfRange))
}
