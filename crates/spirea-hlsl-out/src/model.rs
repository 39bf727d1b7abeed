//! Shader models, and the numbers that each has.

use std::fmt;
use std::str::FromStr;

use spirea_diagnostic::parse::{ParseError, unexpected};
use spirea_ir::{Kind, Scalar};

/// A version of Direct3D's shaders: 5.0 and 5.1 for FXC, or 6.0 to 6.9 for DXC. It parses from, and displays as, `6.0`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ShaderModel {
    major: u8,
    minor: u8,
}

impl ShaderModel {
    pub(crate) const FIRST: Self = Self { major: 5, minor: 0 };
    /// The first with register spaces and arrays of descriptors.
    pub(crate) const SPACES: Self = Self { major: 5, minor: 1 };

    /// The model `major.minor`, if there is one.
    pub fn new(major: u8, minor: u8) -> Option<Self> {
        matches!((major, minor), (5, 0..=1) | (6, 0..=9)).then_some(Self { major, minor })
    }

    pub(crate) const fn six(minor: u8) -> Self {
        Self { major: 6, minor }
    }

    pub(crate) fn is_for_fxc(self) -> bool {
        self.major < 6
    }

    /// Integers of 64 bits wait for the 16-bit types, so that the default model asks no optional feature for them.
    pub(crate) fn has_scalar(self) -> fn(Scalar) -> bool {
        if self >= Self::six(2) {
            |scalar| scalar.bits != 8
        } else {
            |scalar| matches!((scalar.kind, scalar.bits), (_, 1 | 32) | (Kind::Float, 64))
        }
    }
}

impl Default for ShaderModel {
    fn default() -> Self {
        Self::six(0)
    }
}

impl fmt::Display for ShaderModel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}

impl FromStr for ShaderModel {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let model = text.split_once('.').and_then(|(major, minor)| Self::new(major.parse().ok()?, minor.parse().ok()?));
        model.ok_or_else(|| unexpected(text, "a shader model: 5.0, 5.1, or 6.0 to 6.9"))
    }
}

spirea_diagnostic::deserialize_by_parsing!(ShaderModel);
