//! One scalar of a constant.

use crate::types::{Family, Scalar};

const DOUBLE_FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;
const DOUBLE_FRACTION: u64 = (1 << DOUBLE_FRACTION_BITS) - 1;

/// An integer is extended to 64 bits as its type says, a float is held as a `double`, and a `bool` as 0 or 1.
///
/// A NaN has its payload in the top of the fraction. It is moved by its bits, since a conversion would make it quiet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Number(u64);

impl Number {
    pub(crate) const fn from_bool(value: bool) -> Self {
        Self(value as u64)
    }

    /// The integer of this type that has the low bits of `value`.
    pub(crate) const fn from_int(value: i64, scalar: Scalar) -> Self {
        let unused = 64 - scalar.bits();
        Self(if scalar.is_signed() { (value << unused >> unused) as u64 } else { (value as u64) << unused >> unused })
    }

    /// The float of this type that is nearest to `value`.
    pub(crate) fn from_float(value: f64, scalar: Scalar) -> Self {
        let rounded = match scalar {
            Scalar::F32 if !value.is_nan() => f64::from(value as f32),
            _ => Format::of(scalar).map_or(value, |format| format.round(value)),
        };
        Self(rounded.to_bits())
    }

    /// The number that SPIR-V stores as these bits, unless its type is one that is only stored and converted.
    pub(crate) fn decode(bits: u64, scalar: Scalar) -> Option<Self> {
        match scalar.family() {
            Family::Encoded(_) => None,
            Family::Float => Some(Self(Format::of(scalar).map_or(bits, |format| format.decode(bits).to_bits()))),
            _ => Some(Self::from_int(bits as i64, scalar)),
        }
    }

    pub(crate) const fn bool(self) -> bool {
        self.0 != 0
    }

    pub(crate) const fn int(self) -> i64 {
        self.0 as i64
    }

    pub(crate) const fn uint(self) -> u64 {
        self.0
    }

    pub(crate) const fn float(self) -> f64 {
        f64::from_bits(self.0)
    }

    pub(crate) fn convert(self, from: Scalar, to: Scalar) -> Self {
        match (from.is_float(), to.family()) {
            (true, Family::Bool) => Self::from_bool(self.float() != 0.0),
            (false, Family::Bool) => Self::from_bool(self.bool()),
            (true, Family::Unsigned) if self.float() >= 0.0 => Self::from_int(self.float() as u64 as i64, to),
            (true, Family::Signed | Family::Unsigned) => Self::from_int(self.float() as i64, to),
            (false, Family::Signed | Family::Unsigned) => Self::from_int(self.int(), to),
            (true, _) => Self::from_float(self.float(), to),
            (false, _) if from.is_signed() => Self::from_float(self.int() as f64, to),
            (false, _) => Self::from_float(self.uint() as f64, to),
        }
    }

    /// The bits that SPIR-V stores.
    #[inline]
    pub(crate) fn encode(self, scalar: Scalar) -> u64 {
        match scalar {
            Scalar::F32 if !self.float().is_nan() => (self.float() as f32).to_bits().into(),
            Scalar::I32 | Scalar::U32 => self.0,
            _ => self.encode_rare(scalar),
        }
    }

    fn encode_rare(self, scalar: Scalar) -> u64 {
        match scalar {
            Scalar::UE8M0 => (self.float().abs().log2().floor() + 127.0).clamp(0.0, 254.0) as u64,
            Scalar::MxInt8 => u64::from((self.float() * 64.0).round_ties_even() as i8 as u8),
            _ => Format::of(scalar).map_or(self.0, |format| format.encode(self.float())),
        }
    }
}

/// A binary float of fewer than 64 bits.
#[derive(Clone, Copy)]
struct Format {
    exponent_bits: u32,
    fraction_bits: u32,
    largest: f64,
    has_infinity: bool,
}

impl Format {
    fn of(scalar: Scalar) -> Option<Self> {
        let (exponent_bits, fraction_bits, largest, has_infinity) = match scalar {
            Scalar::F32 => (8, 23, f32::MAX.into(), true),
            Scalar::F16 => (5, 10, 65504.0, true),
            Scalar::BF16 => (8, 7, f32::from_bits(0x7f7f_0000).into(), true),
            Scalar::E5M2 => (5, 2, 57344.0, true),
            Scalar::E4M3 => (4, 3, 448.0, false),
            Scalar::E3M2 => (3, 2, 28.0, false),
            Scalar::E2M3 => (2, 3, 7.5, false),
            Scalar::E2M1 => (2, 1, 6.0, false),
            _ => return None,
        };
        Some(Self { exponent_bits, fraction_bits, largest, has_infinity })
    }

    fn least_exponent(self) -> i32 {
        2 - (1 << (self.exponent_bits - 1))
    }

    /// The exponent that `value` has in this format, and the distance to its neighbours.
    fn exponent_and_step(self, value: f64) -> (i32, f64) {
        let exponent = ((value.to_bits() >> 52 & 0x7ff) as i32 - 1023).max(self.least_exponent());
        (exponent, 2f64.powi(exponent - self.fraction_bits as i32))
    }

    fn round(self, value: f64) -> f64 {
        let (_, step) = self.exponent_and_step(value);
        let rounded = if value.is_finite() { (value / step).round_ties_even() * step } else { value };
        let overflow = if self.has_infinity { f64::INFINITY } else { self.largest };
        if rounded.abs() > self.largest { overflow.copysign(value) } else { rounded }
    }

    /// Encodes a value that [`Self::round`] gave.
    fn encode(self, value: f64) -> u64 {
        let width = self.exponent_bits + self.fraction_bits;
        let infinity = (1 << width) - (1 << self.fraction_bits);
        let magnitude = if value.is_nan() && self.has_infinity {
            let payload = (value.to_bits() & DOUBLE_FRACTION) >> (DOUBLE_FRACTION_BITS - self.fraction_bits);
            infinity | payload.max(1)
        } else if value.is_nan() {
            (1 << width) - 1
        } else if value.is_infinite() {
            infinity
        } else {
            // The leading 1 of a normal value carries into the exponent.
            let (exponent, step) = self.exponent_and_step(value);
            (((exponent - self.least_exponent()) as u64) << self.fraction_bits) + (value.abs() / step) as u64
        };
        u64::from(value.is_sign_negative()) << width | magnitude
    }

    /// The value of these bits, in a format that has infinities.
    fn decode(self, bits: u64) -> f64 {
        let last_exponent = (1 << self.exponent_bits) - 1;
        let exponent = bits >> self.fraction_bits & last_exponent;
        let fraction = bits & ((1 << self.fraction_bits) - 1);
        let magnitude = if exponent == last_exponent {
            f64::from_bits(f64::INFINITY.to_bits() | fraction << (DOUBLE_FRACTION_BITS - self.fraction_bits))
        } else {
            let significand = fraction | u64::from(exponent != 0) << self.fraction_bits;
            let power = self.least_exponent() + exponent.saturating_sub(1) as i32 - self.fraction_bits as i32;
            significand as f64 * 2f64.powi(power)
        };
        let is_negative = bits >> (self.exponent_bits + self.fraction_bits) & 1 != 0;
        if is_negative { -magnitude } else { magnitude }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn narrow_floats_round_and_encode() {
        use Scalar::*;
        let cases = [
            (F16, 1.0, 0x3c00),
            (F16, -2.5, 0xc100),
            (F16, 65520.0, 0x7c00),
            (F16, 6e-8, 0x0001),
            (BF16, 10.0, 0x4120),
            (E4M3, 1000.0, 0x7e),
            (E2M1, 0.5, 0x1),
        ];
        for (scalar, value, bits) in cases {
            assert_eq!(Number::from_float(value, scalar).encode(scalar), bits, "{value} as {scalar:?}");
        }
    }

    #[test]
    fn the_bits_of_a_float_survive_decoding() {
        let singles = [0, 1, 0x8000_0000, 0x3f80_0000, 0x7f7f_ffff, 0xff80_0000, 0x7f80_0001, 0xffff_ffff];
        let halves = (0..=0xffff).map(|bits| (Scalar::F16, bits));
        for (scalar, bits) in halves.chain(singles.map(|bits| (Scalar::F32, bits))) {
            assert_eq!(Number::decode(bits, scalar).unwrap().encode(scalar), bits, "{bits:#x} as {scalar:?}");
        }
        assert_eq!(Number::decode(0xc020_0000, Scalar::F32).unwrap().float(), -2.5);
    }

    #[test]
    fn integers_wrap_to_their_width() {
        assert_eq!(Number::from_int(200, Scalar::I8).int(), -56);
        assert_eq!(Number::from_int(-1, Scalar::I32).convert(Scalar::I32, Scalar::U16).uint(), 0xffff);
    }
}
