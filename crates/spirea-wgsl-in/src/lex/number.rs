//! Numeric literals.

use spirea_number::{Dyadic, Number};

use crate::types::Scalar;

/// The length of the literal that starts `text`, and its value or what is wrong with it.
pub(super) fn scan(text: &str) -> (usize, Result<Number, String>) {
    let bytes = text.as_bytes();
    let is_hex = matches!(bytes, [b'0', b'x' | b'X', ..]);
    let digits_from = |start: usize, is_hex: bool| {
        let is_digit = |byte: &&u8| if is_hex { byte.is_ascii_hexdigit() } else { byte.is_ascii_digit() };
        start + bytes[start..].iter().take_while(is_digit).count()
    };
    let start = if is_hex { 2 } else { 0 };
    let whole_end = digits_from(start, is_hex);
    let has_point = bytes.get(whole_end) == Some(&b'.');
    let digits_end = if has_point { digits_from(whole_end + 1, is_hex) } else { whole_end };
    let mut end = digits_end;
    if bytes.get(end).map(u8::to_ascii_lowercase) == Some(if is_hex { b'p' } else { b'e' }) {
        let first = end + 1 + usize::from(matches!(bytes.get(end + 1), Some(b'+' | b'-')));
        let last = digits_from(first, false);
        end = if last > first { last } else { end };
    }
    let has_exponent = end > digits_end;
    let is_float = has_point || has_exponent;
    let (scalar, length) = match bytes.get(end) {
        Some(b'i') if !is_float => (Scalar::I32, end + 1),
        Some(b'u') if !is_float => (Scalar::U32, end + 1),
        Some(b'f') if has_exponent || !is_hex => (Scalar::F32, end + 1),
        Some(b'h') if has_exponent || !is_hex => (Scalar::F16, end + 1),
        _ if is_float => (Scalar::AbstractFloat, end),
        _ => (Scalar::AbstractInt, end),
    };
    let digits = &text[start..digits_end];
    let value = if matches!(digits, "" | ".") {
        Err("this number has no digits".to_owned())
    } else if !is_hex && !is_float && matches!(bytes[..end], [b'0', _, ..]) {
        Err("a whole number cannot start with 0".to_owned())
    } else if scalar.is_integer() {
        integer(digits, if is_hex { 16 } else { 10 }, scalar)
    } else if is_hex {
        hexadecimal_float(digits, text[..end].get(digits_end + 1..), scalar)
    } else {
        float(text[..end].parse().unwrap_or(f64::INFINITY), scalar)
    };
    (length, value)
}

#[cold]
fn too_large(scalar: Scalar) -> String {
    match scalar {
        Scalar::AbstractInt | Scalar::AbstractFloat => "this number does not fit in 64 bits".to_owned(),
        _ => format!("this number is too large for `{scalar}`"),
    }
}

fn integer(digits: &str, radix: u32, scalar: Scalar) -> Result<Number, String> {
    let most = match scalar {
        Scalar::I32 => i32::MAX as u64,
        Scalar::U32 => u32::MAX.into(),
        _ => i64::MAX as u64,
    };
    let value = u64::from_str_radix(digits, radix).ok().filter(|&value| value <= most);
    value.map(|value| Number::from_bits(scalar.number_type(), value)).ok_or_else(|| too_large(scalar))
}

fn float(value: f64, scalar: Scalar) -> Result<Number, String> {
    if value > scalar.greatest_float() {
        return Err(too_large(scalar));
    }
    Ok(Number::from_f64(scalar.number_type(), value))
}

fn hexadecimal_float(digits: &str, exponent: Option<&str>, scalar: Scalar) -> Result<Number, String> {
    let is_zero = digits.bytes().all(|it| matches!(it, b'0' | b'.'));
    let power =
        exponent.filter(|_| !is_zero).map_or(Ok(0), str::parse::<i32>).map_err(|_| "this exponent is too large")?;
    let exact = Dyadic::from_hex(digits, power.into()).map_err(|digit| format!("`{digit}` is not a digit"))?;
    let number = float(exact.to_f64(), scalar)?;
    let odd_part = |mantissa: u64| mantissa.checked_shr(mantissa.trailing_zeros());
    let is_exact = odd_part(Dyadic::from_finite(number.to_f64()).mantissa) == odd_part(exact.mantissa)
        && number.to_f64() == exact.to_f64();
    if is_exact || scalar.is_abstract() {
        Ok(number)
    } else {
        Err(format!("`{scalar}` cannot hold this number exactly"))
    }
}
