//! One conversion of a format, such as `%-8.3f`.

use super::PrintType;

/// The greatest width or precision. C promises no more of a conversion.
const MAX_DIGITS: usize = 4095;
const DEFAULT_PRECISION: usize = 6;

#[derive(Clone, Copy)]
pub(super) struct Number {
    ty: PrintType,
    bits: u64,
}

impl Number {
    pub(super) fn read(ty: PrintType, words: &mut impl Iterator<Item = u32>) -> Option<Self> {
        let low = u64::from(words.next()?);
        let high = if matches!(ty, PrintType::I64 | PrintType::U64 | PrintType::F64) { words.next()? } else { 0 };
        Some(Self { ty, bits: u64::from(high) << 32 | low })
    }

    fn signed(self) -> i64 {
        match self.ty {
            PrintType::I32 | PrintType::U32 | PrintType::F32 => (self.bits as i32).into(),
            _ => self.bits as i64,
        }
    }

    fn float(self) -> f64 {
        match self.ty {
            PrintType::F32 => f32::from_bits(self.bits as u32).into(),
            PrintType::F64 => f64::from_bits(self.bits),
            PrintType::I32 | PrintType::I64 => self.signed() as f64,
            _ => self.bits as f64,
        }
    }
}

pub(super) struct Conversion<'a> {
    flags: &'a str,
    width: usize,
    precision: Option<usize>,
    letter: char,
}

fn split_while(text: &str, test: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|it| !test(it)).unwrap_or(text.len()))
}

/// No digits are 0.
fn split_number(text: &str) -> Option<(usize, &str)> {
    let (digits, rest) = split_while(text, |it| it.is_ascii_digit());
    let number = if digits.is_empty() { 0 } else { digits.parse().ok()? };
    (number <= MAX_DIGITS).then_some((number, rest))
}

impl<'a> Conversion<'a> {
    /// The conversion that starts `text`, after its `%`, and the rest of the text.
    pub(super) fn parse(text: &'a str) -> Option<(Self, &'a str)> {
        let (flags, rest) = split_while(text, |it| "-+ #0".contains(it));
        let (width, rest) = split_number(rest)?;
        let (precision, rest) = match rest.strip_prefix('.') {
            Some(rest) => split_number(rest).map(|(precision, rest)| (Some(precision), rest))?,
            None => (None, rest),
        };
        // The argument's own type says how many components and bits there are.
        let (_, rest) = split_while(rest, |it| "v234hl".contains(it));
        let letter = rest.chars().next().filter(|&it| "diuoxXpaAeEfFgG".contains(it))?;
        Some((Self { flags, width, precision, letter }, &rest[1..]))
    }

    fn has(&self, flag: char) -> bool {
        self.flags.contains(flag)
    }

    fn sign(&self, is_negative: bool) -> &'static str {
        match is_negative {
            true => "-",
            false if self.has('+') => "+",
            false if self.has(' ') => " ",
            false => "",
        }
    }

    pub(super) fn apply(&self, number: Number) -> String {
        let is_integer = "diuoxXp".contains(self.letter);
        let (prefix, digits) = if is_integer { self.integer(number) } else { self.float(number.float()) };
        let gap = self.width.saturating_sub(prefix.len() + digits.len());
        let takes_zeros = if is_integer { self.precision.is_none() } else { number.float().is_finite() };
        let text = match (self.has('-'), self.has('0') && takes_zeros) {
            (true, _) => format!("{prefix}{digits}{}", " ".repeat(gap)),
            (false, true) => format!("{prefix}{}{digits}", "0".repeat(gap)),
            (false, false) => format!("{}{prefix}{digits}", " ".repeat(gap)),
        };
        if self.letter.is_ascii_uppercase() { text.to_ascii_uppercase() } else { text }
    }

    /// What comes before any zeros that fill the width, and what after.
    fn integer(&self, number: Number) -> (String, String) {
        let (bits, width) = (number.bits, self.precision.unwrap_or(1));
        let base = |prefix| if self.has('#') && bits != 0 { prefix } else { "" };
        let (prefix, digits) = match self.letter {
            'd' | 'i' => (self.sign(number.signed() < 0), format!("{:0width$}", number.signed().unsigned_abs())),
            'u' => ("", format!("{bits:0width$}")),
            'o' => (base("0"), format!("{bits:0width$o}")),
            'p' => ("0x", format!("{bits:0width$x}")),
            _ => (base("0x"), format!("{bits:0width$x}")),
        };
        (prefix.to_owned(), digits)
    }

    fn float(&self, value: f64) -> (String, String) {
        let sign = self.sign(value.is_sign_negative() && !value.is_nan()).to_owned();
        let (size, precision) = (value.abs(), self.precision.unwrap_or(DEFAULT_PRECISION));
        let digits = match self.letter.to_ascii_lowercase() {
            _ if !value.is_finite() => size.to_string().to_ascii_lowercase(),
            'a' => return (sign + "0x", hexadecimal(size, self.precision)),
            'f' => format!("{size:.precision$}"),
            'e' => {
                let (digits, exponent) = scientific(size, precision);
                format!("{digits}e{exponent:+03}")
            }
            _ => self.general(size, precision.max(1)),
        };
        (sign, digits)
    }

    fn general(&self, size: f64, significant: usize) -> String {
        let trim = |digits: &str| match digits.contains('.') && !self.has('#') {
            true => digits.trim_end_matches('0').trim_end_matches('.').to_owned(),
            false => digits.to_owned(),
        };
        match scientific(size, significant - 1) {
            (_, exponent) if (-4..significant as i32).contains(&exponent) => {
                trim(&format!("{size:.*}", (significant as i32 - 1 - exponent) as usize))
            }
            (digits, exponent) => format!("{}e{exponent:+03}", trim(&digits)),
        }
    }
}

fn scientific(size: f64, precision: usize) -> (String, i32) {
    let text = format!("{size:.precision$e}");
    let (digits, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    (digits.to_owned(), exponent.parse().unwrap_or(0))
}

fn hexadecimal(size: f64, precision: Option<usize>) -> String {
    const FRACTION_BITS: usize = 52;
    const FRACTION_DIGITS: usize = FRACTION_BITS / 4;
    let biased = (size.to_bits() >> FRACTION_BITS) as i32;
    let exponent = if size == 0.0 { 0 } else { biased.max(1) - 1023 };
    let significand = size.to_bits() % (1 << FRACTION_BITS) + (u64::from(biased != 0) << FRACTION_BITS);
    let kept = precision.unwrap_or(FRACTION_DIGITS).min(FRACTION_DIGITS);
    let rounded = (significand as f64 / 16f64.powi((FRACTION_DIGITS - kept) as i32)).round_ties_even() as u64;
    let digits = format!("{rounded:0width$x}", width = kept + 1);
    let (whole, fraction) = digits.split_at(1);
    let fraction = match precision {
        Some(width) => format!("{fraction:0<width$}"),
        None => fraction.trim_end_matches('0').to_owned(),
    };
    format!("{whole}{}{fraction}p{exponent:+}", if fraction.is_empty() { "" } else { "." })
}
