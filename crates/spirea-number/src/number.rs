//! One value of a scalar type.

use crate::dyadic::Rounding;
use crate::scalar::Scalar;

/// Numbers are equal if their types and bits are. [`Number::compare`] is the arithmetical test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Number {
    ty: Scalar,
    bits: u64,
}

impl Number {
    /// The number whose bits are the low ones of `bits`.
    #[inline]
    pub const fn from_bits(ty: Scalar, bits: u64) -> Self {
        Self { ty, bits: bits & (u64::MAX >> (u64::BITS - ty.width())) }
    }

    #[inline]
    pub const fn from_bool(value: bool) -> Self {
        Self { ty: Scalar::Bool, bits: value as u64 }
    }

    /// The nearest float, the whole part wrapped to an integer, or whether `value` is other than zero.
    #[inline]
    pub fn from_f64(ty: Scalar, value: f64) -> Self {
        match ty {
            Scalar::Bool => Self::from_bool(value != 0.0),
            Scalar::Signed(_) | Scalar::Unsigned(_) => Self::from_bits(ty, value as i128 as u64),
            Scalar::Float(float) => Self { ty, bits: float.encode(value, Rounding::NearestEven) },
        }
    }

    #[inline]
    pub const fn ty(self) -> Scalar {
        self.ty
    }

    /// Its bits, with zeros above them.
    #[inline]
    pub const fn bits(self) -> u64 {
        self.bits
    }

    /// The same bits, as another type.
    #[inline]
    pub const fn reinterpret(self, ty: Scalar) -> Self {
        Self::from_bits(ty, self.bits)
    }

    /// The value of an integer or a Boolean, and the whole part of a float.
    #[inline]
    pub fn to_i128(self) -> i128 {
        match self.ty {
            Scalar::Bool | Scalar::Unsigned(_) => self.bits.into(),
            Scalar::Signed(width) => {
                let unused = u64::BITS - u32::from(width);
                ((self.bits << unused).cast_signed() >> unused).into()
            }
            Scalar::Float(float) => float.decode(self.bits) as i128,
        }
    }

    /// Its value, which is exact unless it is an integer of more than 53 bits.
    #[inline]
    pub fn to_f64(self) -> f64 {
        match self.ty {
            Scalar::Bool | Scalar::Unsigned(_) => self.bits as f64,
            Scalar::Signed(_) => self.to_i128() as i64 as f64,
            Scalar::Float(float) => float.decode(self.bits),
        }
    }
}
