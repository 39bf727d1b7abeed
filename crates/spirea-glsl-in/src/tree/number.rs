//! One scalar of a constant.

use spirea_number::{Float, Rounding};

use crate::types::{Family, Scalar};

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
        let rounded = match float_of(scalar) {
            // These two are only rounded when they are stored.
            None | Some(Float::E8M0 | Float::MxInt8) => value,
            _ if value.is_nan() => value,
            Some(float) => float.decode(float.encode(value, Rounding::NearestEven)),
        };
        Self(rounded.to_bits())
    }

    /// The number that SPIR-V stores as these bits, unless its type is one that is only stored and converted.
    pub(crate) fn decode(bits: u64, scalar: Scalar) -> Option<Self> {
        match scalar.family() {
            Family::Encoded(_) => None,
            Family::Float => Some(Self(float_of(scalar)?.decode(bits).to_bits())),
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

    /// As the evaluator takes it. A float stays a `double` until [`Self::from_typed`] rounds the result.
    pub(crate) fn typed(self, scalar: Scalar) -> spirea_number::Number {
        let ty = match scalar.family() {
            Family::Bool => spirea_number::Scalar::Bool,
            Family::Signed => spirea_number::Scalar::Signed(scalar.bits() as u8),
            Family::Unsigned => spirea_number::Scalar::Unsigned(scalar.bits() as u8),
            Family::Float | Family::Encoded(_) => spirea_number::Scalar::Float(Float::Double),
        };
        spirea_number::Number::from_bits(ty, self.0)
    }

    pub(crate) fn from_typed(number: spirea_number::Number, scalar: Scalar) -> Self {
        if scalar.is_float() {
            Self::from_float(number.to_f64(), scalar)
        } else {
            Self::from_int(number.bits() as i64, scalar)
        }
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
        match float_of(scalar) {
            Some(Float::E8M0) => Float::E8M0.encode(self.float(), Rounding::TowardZero),
            Some(float) => float.encode(self.float(), Rounding::NearestEven),
            None => self.0,
        }
    }
}

#[inline]
fn float_of(scalar: Scalar) -> Option<Float> {
    match scalar.family() {
        Family::Float => Float::ieee(scalar.bits()),
        Family::Encoded(encoding) => Some(encoding.float()),
        Family::Bool | Family::Signed | Family::Unsigned => None,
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
