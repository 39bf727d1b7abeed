//! The parts of literals that assembly and the source languages spell alike. Suffixes and ranges are their own.

use std::fmt;

use crate::dyadic::Dyadic;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LiteralError {
    Malformed,
    OutOfRange,
}

/// Whether `text` starts with a minus, and what follows its sign.
#[inline]
pub fn split_sign(text: &str) -> (bool, &str) {
    match text.as_bytes() {
        [sign @ (b'-' | b'+'), ..] => (*sign == b'-', &text[1..]),
        _ => (false, text),
    }
}

/// What follows `0x`, if `text` starts with that.
#[inline]
pub fn hex_digits(text: &str) -> Option<&str> {
    matches!(text.as_bytes(), [b'0', b'x' | b'X', ..]).then(|| &text[2..])
}

/// A number without a sign as C writes it: decimal, octal after `0`, or hexadecimal after `0x`.
#[inline]
pub fn parse_unsigned(text: &str) -> Result<u64, LiteralError> {
    let (radix, digits) = match hex_digits(text) {
        Some(digits) => (16, digits),
        None if text.starts_with('0') => (8, text),
        None => (10, text),
    };
    if digits.is_empty() {
        return Err(LiteralError::Malformed);
    }
    digits.bytes().try_fold(0u64, |value, byte| {
        let digit = char::from(byte).to_digit(radix).ok_or(LiteralError::Malformed)?;
        value.checked_mul(radix.into()).and_then(|it| it.checked_add(digit.into())).ok_or(LiteralError::OutOfRange)
    })
}

impl Dyadic {
    /// Hexadecimal `digits` such as `1.8`, times 2^`power`. The error is the first character that is not a digit.
    ///
    /// Digits that do not fit set the last bit, so that the result rounds as the whole literal would.
    pub fn from_hex(digits: &str, power: i64) -> Result<Self, char> {
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        let mut number = Self { is_negative: false, mantissa: 0, exponent: power - 4 * fraction.len() as i64 };
        for character in whole.chars().chain(fraction.chars()) {
            let digit = u64::from(character.to_digit(16).ok_or(character)?);
            if let Some(shifted) = number.mantissa.checked_mul(16) {
                number.mantissa = shifted | digit;
            } else {
                number.mantissa |= u64::from(digit != 0);
                number.exponent += 4;
            }
        }
        Ok(number)
    }
}

/// As C's `%a` does: `-0x1.8p+3`.
impl fmt::Display for Dyadic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.is_negative { "-" } else { "" };
        let Some(scale) = self.scale() else { return write!(f, "{sign}0x0p+0") };
        let fraction = self.mantissa << self.mantissa.leading_zeros() << 1;
        if fraction == 0 {
            return write!(f, "{sign}0x1p{scale:+}");
        }
        let zeros = fraction.trailing_zeros() as usize / 4;
        write!(f, "{sign}0x1.{:0digits$x}p{scale:+}", fraction >> (4 * zeros), digits = 16 - zeros)
    }
}
