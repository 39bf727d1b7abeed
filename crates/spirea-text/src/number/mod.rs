//! Literal numbers, between text and bits.

pub(crate) mod float;

use spirea_number::{Float, LiteralError, hex_digits, parse_unsigned, split_sign};
use spirea_spirv::grammar::Op;
use spirea_spirv::{Id, Inst, literal_bits};

use crate::padded::Append;

/// The type of a literal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NumberType {
    Integer(Integer),
    Float(Float),
    /// A width or an encoding for which the text format has no literals.
    Unwritable,
}

/// An integer type of at most 64 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Integer {
    width: u8,
    signed: bool,
}

impl NumberType {
    pub(crate) const U32: Self = Self::Integer(Integer { width: 32, signed: false });
    pub(crate) const I32: Self = Self::Integer(Integer { width: 32, signed: true });
    pub(crate) const F32: Self = Self::Float(Float::Single);

    /// The type that `op` declares with these operands, if it is a number's.
    pub(crate) fn declared_by(op: Op, operands: &[u32]) -> Option<Self> {
        match (op, operands) {
            (Op::TypeInt, &[width @ 0..=64, sign]) => {
                Some(Self::Integer(Integer { width: width as u8, signed: sign != 0 }))
            }
            (Op::TypeInt, _) => Some(Self::Unwritable),
            (Op::TypeFloat, _) => Some(float::declared_with(operands).map_or(Self::Unwritable, Self::Float)),
            _ => None,
        }
    }

    /// The type of the literals of `OpConstant`, `OpSpecConstant` or `OpSwitch`.
    pub(crate) fn of_literals_in(inst: Inst<'_>) -> Self {
        let module = inst.module();
        let ty: Id = if inst.op() == Op::Switch { module.type_id_of(inst.id(0)) } else { inst.type_id() };
        module.def(ty).and_then(|ty| Self::declared_by(ty.op(), ty.args())).unwrap_or(Self::Unwritable)
    }

    pub(crate) fn is_wide(self) -> bool {
        matches!(self, Self::Integer(Integer { width: 33.., .. }) | Self::Float(Float::Double))
    }

    /// The bits of the literal `text`. A signed integer's are extended with its sign.
    #[inline]
    pub(crate) fn parse(self, text: &str) -> Result<u64, LiteralError> {
        match self {
            Self::Integer(integer) => integer.parse(text),
            Self::Float(float) => float::parse(float, text),
            Self::Unwritable => Err(LiteralError::OutOfRange),
        }
    }

    pub(crate) fn write(self, words: &[u32], out: &mut Vec<u8>) {
        let bits = literal_bits(words);
        match self {
            Self::Integer(Integer { signed: true, .. }) if self.is_wide() => write_integer(bits as i64, out),
            Self::Integer(Integer { signed: true, .. }) => write_integer(bits as i32, out),
            Self::Integer(_) => write_integer(bits, out),
            Self::Float(float) => float::write(float, bits, out),
            Self::Unwritable => {}
        }
    }

    /// Such as "a 16-bit signed integer".
    pub(crate) fn description(self) -> String {
        match self {
            Self::Integer(Integer { width, signed }) => {
                let article = if matches!(width, 8 | 11 | 18) { "an" } else { "a" };
                format!("{article} {width}-bit {} integer", if signed { "signed" } else { "unsigned" })
            }
            Self::Float(float) => format!("a number of type {}", float::name(float)),
            Self::Unwritable => "a number of this type".to_owned(),
        }
    }
}

impl Integer {
    #[inline]
    fn parse(self, text: &str) -> Result<u64, LiteralError> {
        plain_number(text.as_bytes())
            .filter(|_| self.width >= 32)
            .map_or_else(|| self.parse_any(text), |number| Ok(number.into()))
    }

    fn parse_any(self, text: &str) -> Result<u64, LiteralError> {
        let (negative, digits) = split_sign(text);
        let magnitude = parse_unsigned(digits)?;
        let limit = 1u128 << self.width;
        let fits_below = |limit: u128| u128::from(magnitude) < limit;
        match (self.signed, negative) {
            (false, false) if fits_below(limit) => Ok(magnitude),
            (true, false) if fits_below(limit / 2) => Ok(magnitude),
            (true, true) if fits_below(limit / 2 + 1) => Ok(magnitude.wrapping_neg()),
            // Hexadecimal without a sign gives the bit pattern.
            (true, false) if fits_below(limit) && hex_digits(text).is_some() => {
                Ok((u128::from(magnitude).wrapping_sub(limit)) as u64)
            }
            _ => Err(LiteralError::OutOfRange),
        }
    }
}

/// The value of `digits`, if they are the one shortest way to write a number of up to nine digits in decimal.
#[inline]
pub(crate) fn plain_number(digits: &[u8]) -> Option<u32> {
    let next = |number: u32, digit: &u8| digit.is_ascii_digit().then(|| number * 10 + u32::from(digit - b'0'));
    if matches!(digits, [b'0'..=b'9'] | [b'1'..=b'9', ..]) && digits.len() < 10 {
        digits.iter().try_fold(0, next)
    } else {
        None
    }
}

/// [`write_integer`], with a short cut for the small numbers that most ids and literals are.
#[inline]
pub(crate) fn write_word(word: u32, out: &mut Vec<u8>) {
    if word >= 10_000 {
        return write_integer(word, out);
    }
    // Divides two lanes at once by 10, which leaves one digit in each byte.
    let pairs = (word / 100) | ((word % 100) << 16);
    let tens = (pairs * 103) >> 10 & 0x000f_000f;
    let digits = tens | (pairs - tens * 10) << 8;
    let zeros = (digits | 1 << 24).trailing_zeros() / 8;
    let characters = digits | u32::from_le_bytes(*b"0000");
    out.append_start(&(characters >> (8 * zeros)).to_le_bytes(), 4 - zeros as usize);
}

#[inline(never)]
pub(crate) fn write_integer(value: impl itoa::Integer, out: &mut Vec<u8>) {
    out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes());
}

/// Writes the low `digits` hexadecimal digits of `value`.
pub(crate) fn write_hex(value: u64, digits: u32, out: &mut Vec<u8>) {
    let nibbles = (0..digits).rev().map(|digit| (value >> (4 * digit)) & 0xf);
    out.extend(nibbles.map(|nibble| b"0123456789abcdef"[nibble as usize]));
}

#[cfg(test)]
mod tests {
    use super::LiteralError::*;
    use super::*;

    #[test]
    fn small_words_are_written_as_any_other() {
        for word in 0..10_100 {
            let mut out = Vec::new();
            write_word(word, &mut out);
            assert_eq!(out, word.to_string().as_bytes());
        }
    }

    #[test]
    fn integers_fit_their_width_and_sign() {
        let short = NumberType::declared_by(Op::TypeInt, &[16, 1]).unwrap();
        let parsed = ["32767", "-32768", "0xffff", "-010", "32768", "0x10000", "1.0", "08"].map(|it| short.parse(it));
        let values = parsed.map(|result| result.map(|bits| bits as i64));
        let errors = [Err(OutOfRange), Err(OutOfRange), Err(Malformed), Err(Malformed)];
        assert_eq!(values[..4], [Ok(32767), Ok(-32768), Ok(-1), Ok(-8)]);
        assert_eq!(values[4..], errors);
        assert_eq!(NumberType::U32.parse("-1"), Err(OutOfRange));
        assert_eq!(NumberType::U32.parse("99999999999999999999999"), Err(OutOfRange));
    }
}
