//! The error of a build.

use std::fmt;
use std::path::Path;

/// Why a build failed. It displays as the `spirea` command would print the same errors.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(String);

impl Error {
    pub(crate) fn new(message: impl fmt::Display) -> Self {
        Self(format!("error: {message}"))
    }

    pub(crate) fn io(verb: &str, path: &Path, error: impl fmt::Display) -> Self {
        Self::new(format_args!("cannot {verb} `{}`: {error}", path.display()))
    }

    /// All of `errors` as one, if there are any.
    pub(crate) fn any(errors: impl IntoIterator<Item = Self>) -> Result<(), Self> {
        let texts: Vec<_> = errors.into_iter().map(|error| error.0).collect();
        if texts.is_empty() { Ok(()) } else { Err(Self(texts.join("\n\n"))) }
    }

    pub(crate) fn rendered(diagnostic: String) -> Self {
        Self(diagnostic)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// The same text, since this is what a `main` that returns the error prints.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}
