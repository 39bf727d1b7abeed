//! Exact binary fractions, which every float is and every hexadecimal literal spells.

/// What becomes of a value between two that a type can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rounding {
    NearestEven,
    TowardZero,
}

/// `mantissa` × 2^`exponent`, with a sign.
#[derive(Clone, Copy, Debug)]
pub struct Dyadic {
    pub is_negative: bool,
    pub mantissa: u64,
    pub exponent: i64,
}

impl Dyadic {
    /// The power of two of the leading one. Zero has none.
    #[inline]
    pub fn scale(self) -> Option<i64> {
        Some(self.exponent + i64::from(self.mantissa.checked_ilog2()?))
    }

    /// Whether it is a whole number of 2^`power`.
    pub(crate) fn is_multiple_of(self, power: i64) -> bool {
        self.mantissa == 0 || self.exponent + i64::from(self.mantissa.trailing_zeros()) >= power
    }

    /// The magnitude as a whole number of 2^`power`, which must fit.
    pub(crate) fn in_units_of(self, power: i64, rounding: Rounding) -> u64 {
        let dropped = match power - self.exponent {
            _ if self.mantissa == 0 => return 0,
            dropped @ ..=0 => return self.mantissa << -dropped,
            dropped @ 1..=64 => dropped,
            _ => return 0,
        };
        let mantissa = u128::from(self.mantissa);
        let units = mantissa >> dropped;
        let rest = mantissa - (units << dropped);
        let half = 1 << (dropped - 1);
        let is_nearer_above = rest > half || rest == half && units % 2 == 1;
        units as u64 + u64::from(rounding == Rounding::NearestEven && is_nearer_above)
    }
}
