//! The numbers that a shader is given, or is expected to leave.

use std::fmt;

use anyhow::{Result, ensure};

use crate::format::Number;

/// How many words each named sequence has.
const SEQUENCE_LENGTH: u32 = 1024;
/// Whole floats from 1 to 199, in no order.
const SCATTERED: &str = include_str!("scattered.txt");
/// Relative to the expected float. A result that must be exact is stated by its bits.
const TOLERANCE: f64 = 1e-6;

#[derive(Clone, Copy)]
pub enum Word {
    Bits(u32),
    Float(f64),
    /// Not set, or not checked.
    Any,
}

pub fn parse(text: &str) -> Result<Vec<Word>> {
    ensure!(!text.is_empty(), "there are no values");
    match text {
        "indices" => Ok((0..SEQUENCE_LENGTH).map(Word::Bits).collect()),
        "float-indices" => Ok((0..SEQUENCE_LENGTH).map(|index| Word::Float(index.into())).collect()),
        "scattered" => SCATTERED.split_whitespace().map(|it| Ok(Word::Float(it.parse()?))).collect(),
        _ => text.split_whitespace().map(word).collect(),
    }
}

fn word(text: &str) -> Result<Word> {
    Ok(match (text.strip_prefix("0x"), text.parse::<i64>()) {
        _ if text == "_" => Word::Any,
        (Some(digits), _) => Word::Bits(u32::from_str_radix(digits, 16)?),
        (None, Ok(integer)) => Word::Bits(integer as u32),
        (None, Err(_)) => Word::Float(text.parse()?),
    })
}

impl Word {
    /// How it is stored: as a channel of a texel, if there is one, and otherwise in 32 bits.
    pub fn number(self, channel: Option<Number>) -> Number {
        channel.unwrap_or(if let Self::Float(_) = self { Number::F32 } else { Number::U32 })
    }

    pub fn value(self) -> Option<f64> {
        match self {
            Self::Bits(bits) => Some(bits.into()),
            Self::Float(float) => Some(float),
            Self::Any => None,
        }
    }

    pub fn accepts(self, found: f64) -> bool {
        match self {
            Self::Bits(bits) => found as i64 as u32 == bits && found.fract() == 0.0,
            Self::Float(float) if float.is_finite() => (found - float).abs() <= TOLERANCE * float.abs(),
            Self::Float(float) => found == float || found.is_nan() && float.is_nan(),
            Self::Any => true,
        }
    }
}

impl fmt::Display for Word {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value().map_or(Ok(()), |value| value.fmt(f))
    }
}
