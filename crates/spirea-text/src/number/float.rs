//! Floating-point literals in every encoding.
//!
//! Hexadecimal literals are exact, so they also spell what decimal cannot: an infinity or a NaN is written with the
//! exponent that its bits would have in an ordinary number. Narrowing always rounds toward zero.

use std::io::Write;

use spirea_number::{Dyadic, Float, LiteralError, hex_digits, split_sign};
use spirea_spirv::grammar::FPEncoding;

use super::write_integer;

/// The encoding that `OpTypeFloat` declares with these operands.
pub(crate) fn declared_with(operands: &[u32]) -> Option<Float> {
    match *operands {
        [width] => Float::ieee(width),
        [width, encoding] => encoded(encoding).filter(|float| float.width() == width),
        _ => None,
    }
}

pub(crate) fn encoded(encoding: u32) -> Option<Float> {
    FPEncoding::from_word(encoding).map(FPEncoding::float)
}

pub(crate) fn name(float: Float) -> &'static str {
    match float {
        Float::Half => "half",
        Float::Single => "float",
        Float::Double => "double",
        Float::BFloat16 => "bfloat16",
        Float::E4M3 => "fp8e4m3",
        Float::E5M2 => "fp8e5m2",
        Float::E2M3 => "fp6e2m3",
        Float::E3M2 => "fp6e3m2",
        Float::E2M1 => "fp4e2m1",
        Float::E8M0 => "fp8e8m0",
        Float::MxInt8 => "mxint8",
    }
}

pub(super) fn parse(float: Float, text: &str) -> Result<u64, LiteralError> {
    let (is_negative, unsigned) = split_sign(text);
    let bits = if let Some(digits) = hex_digits(unsigned) {
        let magnitude = parse_hex(digits).ok_or(LiteralError::Malformed)?;
        float.pack(Dyadic { is_negative, ..magnitude }).or_else(|| float.infinity(is_negative))
    } else if !unsigned.starts_with(|first: char| first.is_ascii_digit() || first == '.') {
        return Err(LiteralError::Malformed);
    } else if float == Float::Double {
        let value: f64 = text.parse().map_err(|_| LiteralError::Malformed)?;
        value.is_finite().then(|| value.to_bits())
    } else {
        narrowed(float, text.parse().map_err(|_| LiteralError::Malformed)?)
    };
    bits.ok_or(LiteralError::OutOfRange)
}

/// Reads what follows the `0x` of a literal such as `0x1.8p+3`.
fn parse_hex(text: &str) -> Option<Dyadic> {
    const BEYOND_ANY_RANGE: i64 = 1 << 40;
    let (digits, power) = text.split_once(['p', 'P'])?;
    let (is_down, power) = split_sign(power);
    let add_digit = |sum: i64, digit: char| Some((sum * 10 + i64::from(digit.to_digit(10)?)).min(BEYOND_ANY_RANGE));
    let power = power.chars().try_fold(0, add_digit).filter(|_| !power.is_empty())?;
    Dyadic::from_hex(digits, if is_down { -power } else { power }).ok()
}

/// The bits of a decimal literal, if it is in range. With an infinity, the range goes up to where that would be.
fn narrowed(float: Float, value: f32) -> Option<u64> {
    if float == Float::Single || !value.is_finite() {
        return value.is_finite().then(|| value.to_bits().into());
    }
    let bits = float.pack(Dyadic::from_finite(value.into()))?;
    let has_infinity = float.infinity(false).is_some();
    let value = if has_infinity { float.decode(bits) } else { value.into() };
    float.range().contains(&value).then_some(bits)
}

/// Writes ordinary 32- and 64-bit numbers in decimal, with digits enough to read them back, and the rest in hexadecimal.
pub(super) fn write(float: Float, bits: u64, out: &mut Vec<u8>) {
    let single = f32::from_bits(bits as u32);
    let double = f64::from_bits(bits);
    match float {
        Float::Single if single.is_normal() || single == 0.0 => write_decimal(single.into(), 9, out),
        Float::Double if double.is_normal() || double == 0.0 => write_decimal(double, 17, out),
        _ => write!(out, "{}", float.unpack(bits)).expect("a vector takes every byte"),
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
        write(float, bits, &mut out);
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn every_value_of_a_narrow_encoding_reads_back() {
        for float in [Half, BFloat16, E4M3, E5M2, E2M3, E3M2, E2M1, E8M0, MxInt8] {
            for bits in 0..1 << float.width() {
                assert_eq!(parse(float, &written(float, bits)), Ok(bits), "{float:?}");
            }
        }
    }

    #[test]
    fn wide_values_read_back() {
        for bits in (0..20_000u64).map(|step| step.wrapping_mul(0x9e37_79b9_7f4a_7c15)) {
            assert_eq!(parse(Double, &written(Double, bits)), Ok(bits));
            assert_eq!(parse(Single, &written(Single, bits >> 32)), Ok(bits >> 32));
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
        assert_eq!(parse(Half, "1.0009"), Ok(0x3c00));
        assert_eq!(parse(Half, "-65535"), Ok(0xfbff));
        assert_eq!(parse(Half, "3e-8"), Ok(0));
        assert_eq!(parse(Single, "0x1.ffffffffffffffffffffp0"), Ok(0x3fff_ffff));
    }

    #[test]
    fn what_an_encoding_cannot_hold_is_an_error() {
        let cases = [(Half, "65536"), (Single, "1e39"), (E4M3, "449"), (E2M1, "0x1p9"), (E8M0, "3"), (MxInt8, "0.3")];
        for (float, text) in cases {
            assert_eq!(parse(float, text), Err(LiteralError::OutOfRange), "{text}");
        }
        for text in ["inf", "-nan", "0x1", "0x1p", "1f", "--1", ""] {
            assert_eq!(parse(Single, text), Err(LiteralError::Malformed), "{text}");
        }
    }
}
