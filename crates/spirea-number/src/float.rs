//! The floating-point encodings, between bits and values.

use std::ops::RangeInclusive;

use crate::dyadic::{Dyadic, Rounding};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Float {
    Half,
    Single,
    Double,
    BFloat16,
    E4M3,
    E5M2,
    E2M3,
    E3M2,
    E2M1,
    /// A power of two, with no sign.
    E8M0,
    /// Sixty-fourths, in two's complement.
    MxInt8,
}

/// An encoding that has a sign, an exponent and a fraction.
#[derive(Clone, Copy)]
struct Fields {
    exponent_bits: u32,
    fraction_bits: u32,
    top: Top,
}

/// What the highest magnitudes stand for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Top {
    /// The last exponent is for infinity and NaN.
    Ieee,
    /// The last magnitude is NaN.
    OneNan,
    Finite,
}

const DOUBLE: Fields = Fields { exponent_bits: 11, fraction_bits: 52, top: Top::Ieee };
const E8M0_BIAS: i64 = 127;
const E8M0_NAN: u64 = 0xff;
const MX_INT8_STEP: i64 = -6;

impl Float {
    #[inline]
    const fn fields(self) -> Option<Fields> {
        let (exponent_bits, fraction_bits, top) = match self {
            Self::Half => (5, 10, Top::Ieee),
            Self::Single => (8, 23, Top::Ieee),
            Self::Double => return Some(DOUBLE),
            Self::BFloat16 => (8, 7, Top::Ieee),
            Self::E5M2 => (5, 2, Top::Ieee),
            Self::E4M3 => (4, 3, Top::OneNan),
            Self::E2M3 => (2, 3, Top::Finite),
            Self::E3M2 => (3, 2, Top::Finite),
            Self::E2M1 => (2, 1, Top::Finite),
            Self::E8M0 | Self::MxInt8 => return None,
        };
        Some(Fields { exponent_bits, fraction_bits, top })
    }

    /// IEEE 754's binary encoding of this width.
    #[inline]
    pub const fn ieee(width: u32) -> Option<Self> {
        match width {
            16 => Some(Self::Half),
            32 => Some(Self::Single),
            64 => Some(Self::Double),
            _ => None,
        }
    }

    #[inline]
    pub const fn width(self) -> u32 {
        match self.fields() {
            Some(fields) => 1 + fields.exponent_bits + fields.fraction_bits,
            None => 8,
        }
    }

    /// How many of its bits are the fraction, if it has a sign, an exponent and a fraction.
    pub fn fraction_bits(self) -> Option<u32> {
        self.fields().map(|fields| fields.fraction_bits)
    }

    /// The bits of an infinity, if the encoding has them.
    pub fn infinity(self, is_negative: bool) -> Option<u64> {
        let fields = self.fields().filter(|fields| fields.top == Top::Ieee)?;
        Some(fields.sign(is_negative) | fields.last_exponent())
    }

    /// From its least finite value to its greatest.
    pub fn range(self) -> RangeInclusive<f64> {
        let (least, greatest) = match self.fields() {
            Some(fields) => (fields.sign(true) | fields.greatest(), fields.greatest()),
            None if self == Self::E8M0 => (0, E8M0_NAN - 1),
            None => (0x80, 0x7f),
        };
        self.decode(least)..=self.decode(greatest)
    }

    /// The value of `bits`. A NaN keeps its sign and its payload, and does not become quiet.
    #[inline]
    pub fn decode(self, bits: u64) -> f64 {
        match self {
            Self::Double => f64::from_bits(bits),
            Self::Single if !f32::from_bits(bits as u32).is_nan() => f32::from_bits(bits as u32).into(),
            _ => self.decode_any(bits),
        }
    }

    fn decode_any(self, bits: u64) -> f64 {
        let exact = self.unpack(bits);
        match self.fields() {
            Some(fields) if fields.magnitude(bits) > fields.greatest() => {
                let payload = fields.fraction(bits) << (DOUBLE.fraction_bits - fields.fraction_bits);
                f64::from_bits(DOUBLE.sign(exact.is_negative) | DOUBLE.last_exponent() | payload)
            }
            None if self == Self::E8M0 && bits == E8M0_NAN => f64::NAN,
            _ => exact.to_f64(),
        }
    }

    /// The bits of `value`. Beyond the range they are an infinity if the encoding and the rounding allow one, and
    /// otherwise the last finite value. A NaN keeps the top of its payload, in an encoding that has NaNs.
    #[inline]
    pub fn encode(self, value: f64, rounding: Rounding) -> u64 {
        match (self, rounding) {
            (Self::Double, _) => value.to_bits(),
            (Self::Single, Rounding::NearestEven) if !value.is_nan() => (value as f32).to_bits().into(),
            _ => self.encode_any(value, rounding),
        }
    }

    fn encode_any(self, value: f64, rounding: Rounding) -> u64 {
        if value.is_nan() {
            return self.encode_nan(value);
        }
        let infinity = self.infinity(value < 0.0).filter(|_| value.is_infinite());
        // An infinity unpacks as 2^1024, which is beyond every range.
        infinity.unwrap_or_else(|| self.fit(Dyadic::from_finite(value), rounding).unwrap_or_else(|limit| limit))
    }

    fn encode_nan(self, nan: f64) -> u64 {
        let Some(fields) = self.fields() else { return if self == Self::E8M0 { E8M0_NAN } else { 0 } };
        let payload = DOUBLE.fraction(nan.to_bits()) >> (DOUBLE.fraction_bits - fields.fraction_bits);
        let fraction = if fields.top == Top::Ieee { payload.max(1) } else { fields.fraction(u64::MAX) };
        fields.sign(nan.is_sign_negative()) | fields.last_exponent() | fraction
    }

    /// The bits of `exact`, or as an error those that stand in for a value beyond the range.
    pub(crate) fn fit(self, exact: Dyadic, rounding: Rounding) -> Result<u64, u64> {
        match self.fields() {
            Some(fields) => {
                let sign = fields.sign(exact.is_negative);
                let infinity = self.infinity(exact.is_negative).filter(|_| rounding == Rounding::NearestEven);
                let magnitude = fields.pack(exact, rounding).filter(|&magnitude| magnitude <= fields.greatest());
                magnitude.map(|magnitude| sign | magnitude).ok_or(infinity.unwrap_or(sign | fields.greatest()))
            }
            None if self == Self::E8M0 => {
                let scale = exact.scale().ok_or(0u64)?;
                // The leading one alone rounds to 1 or 2.
                let biased = scale + exact.in_units_of(scale, rounding) as i64 - 1 + E8M0_BIAS;
                let bits = biased.clamp(0, E8M0_NAN as i64 - 1);
                if bits == biased && !exact.is_negative { Ok(bits as u64) } else { Err(bits as u64) }
            }
            None => {
                let limit = if exact.is_negative { 0x80 } else { 0x7f };
                let steps = (exact.scale() <= Some(1)).then(|| exact.in_units_of(MX_INT8_STEP, rounding));
                let steps = steps.filter(|&steps| steps <= limit).ok_or(limit)? as u8;
                Ok(if exact.is_negative { steps.wrapping_neg() } else { steps }.into())
            }
        }
    }

    /// Reads `bits` as if every exponent were an ordinary one, so that even an infinity or a NaN has an exact value.
    pub fn unpack(self, bits: u64) -> Dyadic {
        match self.fields() {
            Some(fields) => fields.unpack(bits),
            None if self == Self::E8M0 => {
                Dyadic { is_negative: false, mantissa: 1, exponent: i64::from(bits as u8) - E8M0_BIAS }
            }
            None => {
                let steps = bits as i8;
                Dyadic { is_negative: steps < 0, mantissa: steps.unsigned_abs().into(), exponent: MX_INT8_STEP }
            }
        }
    }

    /// The reverse of [`Self::unpack`]. It cuts a fraction short; an encoding without one must hold `exact` as it is.
    pub fn pack(self, exact: Dyadic) -> Option<u64> {
        match self.fields() {
            Some(fields) => Some(fields.sign(exact.is_negative) | fields.pack(exact, Rounding::TowardZero)?),
            None if self == Self::E8M0 => {
                let biased = u8::try_from(exact.scale()? + E8M0_BIAS).ok()?;
                (!exact.is_negative && exact.mantissa.is_power_of_two()).then_some(biased.into())
            }
            None => self.fit(exact, Rounding::TowardZero).ok().filter(|_| exact.is_multiple_of(MX_INT8_STEP)),
        }
    }
}

impl Fields {
    fn bias(self) -> i64 {
        (1 << (self.exponent_bits - 1)) - 1
    }

    fn sign(self, is_negative: bool) -> u64 {
        u64::from(is_negative) << (self.exponent_bits + self.fraction_bits)
    }

    fn magnitude(self, bits: u64) -> u64 {
        bits & (self.sign(true) - 1)
    }

    fn fraction(self, bits: u64) -> u64 {
        bits & ((1 << self.fraction_bits) - 1)
    }

    /// Every bit of the exponent.
    fn last_exponent(self) -> u64 {
        ((1 << self.exponent_bits) - 1) << self.fraction_bits
    }

    /// The greatest finite magnitude.
    fn greatest(self) -> u64 {
        match self.top {
            Top::Ieee => self.last_exponent() - 1,
            Top::OneNan => self.magnitude(u64::MAX) - 1,
            Top::Finite => self.magnitude(u64::MAX),
        }
    }

    /// The magnitude of `exact`, unless it is beyond the last exponent.
    fn pack(self, exact: Dyadic, rounding: Rounding) -> Option<u64> {
        let Some(scale) = exact.scale() else { return Some(0) };
        if scale > self.bias() + 1 {
            return None;
        }
        // A normal number's leading one carries into the exponent field; a subnormal one has none.
        let scale = scale.max(1 - self.bias());
        let exponent_below = ((scale + self.bias() - 1) as u64) << self.fraction_bits;
        Some(exponent_below + exact.in_units_of(scale - i64::from(self.fraction_bits), rounding))
    }

    fn unpack(self, bits: u64) -> Dyadic {
        let exponent = self.magnitude(bits) >> self.fraction_bits;
        let leading_one = u64::from(exponent != 0) << self.fraction_bits;
        Dyadic {
            is_negative: bits & self.sign(true) != 0,
            mantissa: leading_one | self.fraction(bits),
            exponent: exponent.max(1) as i64 - self.bias() - i64::from(self.fraction_bits),
        }
    }
}

impl Dyadic {
    pub fn from_finite(value: f64) -> Self {
        DOUBLE.unpack(value.to_bits())
    }

    /// The nearest `f64`, which may be infinite.
    pub fn to_f64(self) -> f64 {
        f64::from_bits(Float::Double.fit(self, Rounding::NearestEven).unwrap_or_else(|infinity| infinity))
    }
}
