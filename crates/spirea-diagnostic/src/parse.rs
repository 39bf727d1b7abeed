//! Options that are given as text.

use std::fmt;

/// The error of parsing an option from text. It says what the text may be.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseError(String);

/// `text` is not what is `expected`, which reads as "a stage, such as `fragment`".
pub fn unexpected(text: &str, expected: impl fmt::Display) -> ParseError {
    ParseError(format!("`{text}` is not {expected}"))
}

/// The one of `all` that has this name. `kind` reads as "an environment".
pub fn choice<T: Copy>(text: &str, all: &[T], name: fn(T) -> &'static str, kind: &str) -> Result<T, ParseError> {
    all.iter().copied().find(|&it| name(it) == text).ok_or_else(|| {
        let names: Vec<_> = all.iter().copied().map(name).collect();
        unexpected(text, format_args!("{kind}; the choices are {}", names.join(", ")))
    })
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for ParseError {}

/// Under the calling crate's `serde` feature, deserializes a type from the string that it parses from.
#[macro_export]
macro_rules! deserialize_by_parsing {
    ($ty:ty) => {
        #[cfg(feature = "serde")]
        impl<'de> serde::Deserialize<'de> for $ty {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                <String as serde::Deserialize>::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
            }
        }
    };
}
