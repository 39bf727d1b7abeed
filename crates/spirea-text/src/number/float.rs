//! Floating-point literals in every encoding.
//!
//! Hexadecimal literals are exact, so they also spell what decimal cannot: an infinity or a NaN is written with the
//! exponent that its bits would have in an ordinary number. Narrowing always rounds toward zero.

use std::io::Write;

use spirea_spirv::grammar::FPEncoding;

use super::{NumberError, hex_digits, split_sign, write_hex, write_integer};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Float {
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

/// The fields of an encoding that has a sign, an exponent and a fraction.
#[derive(Clone, Copy)]
struct Fields {
    exponent: u32,
    fraction: u32,
    /// The greatest finite number, where the encoding has no infinity.
    greatest: Option<f32>,
}

/// `mantissa` × 2^`exponent`, with a sign.
#[derive(Clone, Copy)]
struct Binary {
    negative: bool,
    mantissa: u64,
    exponent: i64,
}

impl Float {
    /// The format that `OpTypeFloat` declares with these operands.
    pub(crate) fn declared_with(operands: &[u32]) -> Option<Self> {
        match *operands {
            [16] => Some(Self::Half),
            [32] => Some(Self::Single),
            [64] => Some(Self::Double),
            [width, encoding] => Self::encoded(encoding).filter(|float| float.width() == width),
            _ => None,
        }
    }

    pub(crate) fn encoded(encoding: u32) -> Option<Self> {
        FPEncoding::from_word(encoding).map(|encoding| match encoding {
            FPEncoding::BFloat16KHR => Self::BFloat16,
            FPEncoding::Float8E4M3EXT => Self::E4M3,
            FPEncoding::Float8E5M2EXT => Self::E5M2,
            FPEncoding::Float6E2M3EXT => Self::E2M3,
            FPEncoding::Float6E3M2EXT => Self::E3M2,
            FPEncoding::Float4E2M1EXT => Self::E2M1,
            FPEncoding::Float8UnsignedE8M0EXT => Self::E8M0,
            FPEncoding::MXInt8EXT => Self::MxInt8,
        })
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Half => "half",
            Self::Single => "float",
            Self::Double => "double",
            Self::BFloat16 => "bfloat16",
            Self::E4M3 => "fp8e4m3",
            Self::E5M2 => "fp8e5m2",
            Self::E2M3 => "fp6e2m3",
            Self::E3M2 => "fp6e3m2",
            Self::E2M1 => "fp4e2m1",
            Self::E8M0 => "fp8e8m0",
            Self::MxInt8 => "mxint8",
        }
    }

    fn fields(self) -> Option<Fields> {
        let (exponent, fraction, greatest) = match self {
            Self::Half => (5, 10, None),
            Self::Single => (8, 23, None),
            Self::Double => (11, 52, None),
            Self::BFloat16 => (8, 7, None),
            Self::E5M2 => (5, 2, None),
            Self::E4M3 => (4, 3, Some(448.0)),
            Self::E2M3 => (2, 3, Some(7.5)),
            Self::E3M2 => (3, 2, Some(28.0)),
            Self::E2M1 => (2, 1, Some(6.0)),
            Self::E8M0 | Self::MxInt8 => return None,
        };
        Some(Fields { exponent, fraction, greatest })
    }

    fn width(self) -> u32 {
        self.fields().map_or(8, |fields| 1 + fields.exponent + fields.fraction)
    }

    pub(super) fn parse(self, text: &str) -> Result<u64, NumberError> {
        let (negative, unsigned) = split_sign(text);
        let bits = if let Some(digits) = hex_digits(unsigned) {
            self.encode(Binary::parse(negative, digits).ok_or(NumberError::Malformed)?)
        } else if !unsigned.starts_with(|first: char| first.is_ascii_digit() || first == '.') {
            return Err(NumberError::Malformed);
        } else if self == Self::Double {
            let value: f64 = text.parse().map_err(|_| NumberError::Malformed)?;
            value.is_finite().then(|| value.to_bits())
        } else {
            let value: f32 = text.parse().map_err(|_| NumberError::Malformed)?;
            let is_in_range = value.is_finite() && self.fields().is_none_or(|fields| fields.holds(value));
            self.encode(Self::Single.decode(value.to_bits().into())).filter(|_| is_in_range)
        };
        bits.ok_or(NumberError::OutOfRange)
    }

    fn encode(self, number: Binary) -> Option<u64> {
        match self.fields() {
            Some(fields) => fields.encode(number),
            None if self == Self::E8M0 => {
                let is_power = !number.negative && number.mantissa.is_power_of_two();
                is_power.then(|| u8::try_from(number.scale() + 127).ok().map(u64::from))?
            }
            None if number.mantissa == 0 => Some(0),
            None => {
                let is_whole = number.exponent + i64::from(number.mantissa.trailing_zeros()) >= -6;
                let steps = (is_whole && number.scale() <= 1).then(|| number.in_units_of(-6) as i64)?;
                i8::try_from(if number.negative { -steps } else { steps }).ok().map(|it| u64::from(it as u8))
            }
        }
    }

    fn decode(self, bits: u64) -> Binary {
        match self.fields() {
            Some(fields) => fields.decode(bits),
            None if self == Self::E8M0 => {
                Binary { negative: false, mantissa: 1, exponent: i64::from(bits as u8) - 127 }
            }
            None => Binary { negative: (bits as i8) < 0, mantissa: (bits as i8).unsigned_abs().into(), exponent: -6 },
        }
    }

    /// Writes ordinary 32- and 64-bit numbers in decimal, with digits enough to read them back, and the rest in
    /// hexadecimal.
    pub(super) fn write(self, bits: u64, out: &mut Vec<u8>) {
        let (single, double) = (f32::from_bits(bits as u32), f64::from_bits(bits));
        match self {
            Self::Single if single.is_normal() || single == 0.0 => write_decimal(single.into(), 9, out),
            Self::Double if double.is_normal() || double == 0.0 => write_decimal(double, 17, out),
            _ => self.decode(bits).write(out),
        }
    }
}

impl Fields {
    fn bias(self) -> i64 {
        (1 << (self.exponent - 1)) - 1
    }

    fn holds(self, value: f32) -> bool {
        match self.greatest {
            Some(greatest) => value.abs() <= greatest,
            None => f64::from(value.abs()) < 2f64.powi(self.bias() as i32 + 1),
        }
    }

    fn encode(self, number: Binary) -> Option<u64> {
        let sign = u64::from(number.negative) << (self.exponent + self.fraction);
        if number.mantissa == 0 {
            return Some(sign);
        }
        if number.scale() > self.bias() + 1 {
            let infinity = ((1 << self.exponent) - 1) << self.fraction;
            return self.greatest.is_none().then_some(sign | infinity);
        }
        // A normal number's leading one carries into the exponent field; a subnormal one has none.
        let scale = number.scale().max(1 - self.bias());
        let exponent_below = ((scale + self.bias() - 1) as u64) << self.fraction;
        Some(sign | (exponent_below + number.in_units_of(scale - i64::from(self.fraction))))
    }

    fn decode(self, bits: u64) -> Binary {
        let exponent = (bits >> self.fraction) & ((1 << self.exponent) - 1);
        Binary {
            negative: (bits >> (self.exponent + self.fraction)) & 1 != 0,
            mantissa: bits & ((1 << self.fraction) - 1) | u64::from(exponent != 0) << self.fraction,
            exponent: exponent.max(1) as i64 - self.bias() - i64::from(self.fraction),
        }
    }
}

impl Binary {
    /// Reads what follows the `0x` of a literal such as `0x1.8p+3`.
    fn parse(negative: bool, text: &str) -> Option<Self> {
        let (digits, power) = text.split_once(['p', 'P'])?;
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        let (is_down, power) = split_sign(power);
        let add_digit = |sum: i64, digit: char| Some((sum * 10 + i64::from(digit.to_digit(10)?)).min(1 << 40));
        let power = power.chars().try_fold(0, add_digit).filter(|_| !power.is_empty())?;
        let exponent = if is_down { -power } else { power } - 4 * fraction.len() as i64;
        let mut number = Self { negative, mantissa: 0, exponent };
        for digit in whole.chars().chain(fraction.chars()) {
            let digit = u64::from(digit.to_digit(16)?);
            match number.mantissa.checked_mul(16) {
                Some(shifted) => number.mantissa = shifted | digit,
                None => number.exponent += 4,
            }
        }
        Some(number)
    }

    /// The power of two of the leading one. The mantissa must not be zero.
    fn scale(self) -> i64 {
        self.exponent + i64::from(self.mantissa.ilog2())
    }

    /// The magnitude as a whole number of 2^`power`, which must fit.
    fn in_units_of(self, power: i64) -> u64 {
        match self.exponent - power {
            up @ 0.. => self.mantissa << up,
            down @ -63..0 => self.mantissa >> -down,
            _ => 0,
        }
    }

    fn write(self, out: &mut Vec<u8>) {
        if self.negative {
            out.push(b'-');
        }
        if self.mantissa == 0 {
            return out.extend_from_slice(b"0x0p+0");
        }
        out.extend_from_slice(b"0x1");
        let fraction = self.mantissa << self.mantissa.leading_zeros() << 1;
        if fraction != 0 {
            let zeros = fraction.trailing_zeros() / 4;
            out.push(b'.');
            write_hex(fraction >> (4 * zeros), 16 - zeros, out);
        }
        out.extend_from_slice(if self.scale() < 0 { b"p" } else { b"p+" });
        write_integer(self.scale(), out);
    }
}

/// Writes a finite number as C's `%g` does with this precision.
fn write_decimal(value: f64, precision: usize, out: &mut Vec<u8>) {
    if value.is_sign_negative() {
        out.push(b'-');
    }
    let value = value.abs();
    if value < 1e9 && f64::from(value as u32) == value {
        return write_integer(value as u32, out);
    }
    let mut buffer = [0; 32];
    write!(&mut buffer[..], "{value:.*e}", precision - 1).expect("17 digits and an exponent fit");
    let power = str::from_utf8(&buffer[precision + 2..]).unwrap_or_default().trim_end_matches('\0');
    let power: i32 = power.parse().expect("`e` is followed by an integer");
    // From `d.ddd` to `dddd`, without the zeros at the end.
    buffer[1] = buffer[0];
    let digits = &buffer[1..=precision];
    let significant = digits.iter().rposition(|&digit| digit != b'0').map_or(1, |last| last + 1);

    let is_plain = (-4..precision as i32).contains(&power);
    if is_plain && power < 0 {
        out.extend_from_slice(&b"0.000"[..(1 - power) as usize]);
        return out.extend_from_slice(&digits[..significant]);
    }
    let point = if is_plain { power as usize + 1 } else { 1 };
    out.extend_from_slice(&digits[..point]);
    if point < significant {
        out.push(b'.');
        out.extend_from_slice(&digits[point..significant]);
    }
    if !is_plain {
        out.extend_from_slice(if power < 0 { b"e-" } else { b"e+" });
        out.extend((power.abs() < 10).then_some(b'0'));
        write_integer(power.abs(), out);
    }
}

#[cfg(test)]
mod tests {
    use super::Float::*;
    use super::*;

    fn written(float: Float, bits: u64) -> String {
        let mut out = Vec::new();
        float.write(bits, &mut out);
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn every_value_of_a_narrow_encoding_reads_back() {
        for float in [Half, BFloat16, E4M3, E5M2, E2M3, E3M2, E2M1, E8M0, MxInt8] {
            for bits in 0..1 << float.width() {
                assert_eq!(float.parse(&written(float, bits)), Ok(bits), "{float:?}");
            }
        }
    }

    #[test]
    fn wide_values_read_back() {
        for bits in (0..20_000u64).map(|step| step.wrapping_mul(0x9e37_79b9_7f4a_7c15)) {
            assert_eq!(Double.parse(&written(Double, bits)), Ok(bits));
            assert_eq!(Single.parse(&written(Single, bits >> 32)), Ok(bits >> 32));
        }
    }

    #[test]
    fn decimal_is_plain_only_near_one() {
        let values = [-0.0, 0.5, 0.001953125, 1e-5, 123_456_792.0, 1e9, f32::INFINITY, f32::from_bits(3)];
        let wanted = ["-0", "0.5", "0.001953125", "9.99999975e-06", "123456792", "1e+09", "0x1p+128", "0x1.8p-148"];
        assert_eq!(values.map(|value| written(Single, value.to_bits().into())), wanted);
    }

    #[test]
    fn narrowing_rounds_toward_zero() {
        assert_eq!(Half.parse("1.0009"), Ok(0x3c00));
        assert_eq!(Half.parse("-65535"), Ok(0xfbff));
        assert_eq!(Half.parse("3e-8"), Ok(0));
        assert_eq!(Single.parse("0x1.ffffffffffffffffffffp0"), Ok(0x3fff_ffff));
    }

    #[test]
    fn what_an_encoding_cannot_hold_is_an_error() {
        let cases = [(Half, "65536"), (Single, "1e39"), (E4M3, "449"), (E2M1, "0x1p9"), (E8M0, "3"), (MxInt8, "0.3")];
        for (float, text) in cases {
            assert_eq!(float.parse(text), Err(NumberError::OutOfRange), "{text}");
        }
        for text in ["inf", "-nan", "0x1", "0x1p", "1f", "--1", ""] {
            assert_eq!(Single.parse(text), Err(NumberError::Malformed), "{text}");
        }
    }
}
