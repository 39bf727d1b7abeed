//! The types of numbers.

use crate::float::Float;

/// A Boolean, integer or floating-point type. An integer has from 1 to 64 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    Bool,
    Signed(u8),
    Unsigned(u8),
    Float(Float),
}

impl Scalar {
    /// The integer type of this width, if it is from 1 to 64.
    #[inline]
    pub const fn integer(width: u32, is_signed: bool) -> Option<Self> {
        match width {
            1..=64 if is_signed => Some(Self::Signed(width as u8)),
            1..=64 => Some(Self::Unsigned(width as u8)),
            _ => None,
        }
    }

    /// How many bits a value has. A Boolean has one.
    #[inline]
    pub const fn width(self) -> u32 {
        match self {
            Self::Bool => 1,
            Self::Signed(width) | Self::Unsigned(width) => width as u32,
            Self::Float(float) => float.width(),
        }
    }

    #[inline]
    pub const fn is_integer(self) -> bool {
        matches!(self, Self::Signed(_) | Self::Unsigned(_))
    }

    /// The least and the greatest value of an integer or Boolean type.
    #[inline]
    pub(crate) const fn limits(self) -> (i128, i128) {
        let count = 1 << self.width();
        if matches!(self, Self::Signed(_)) { (-count / 2, count / 2 - 1) } else { (0, count - 1) }
    }
}
