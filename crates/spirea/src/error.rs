//! The error of every call.

use std::fmt;

use spirea_diagnostic::Kind;

use crate::Diagnostic;

/// Why a call failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "lowercase"))]
#[cfg_attr(feature = "_typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input breaks a rule.
    Invalid,
    /// The input is valid, but the target cannot express it.
    Unsupported,
    /// A fault in spirea.
    Internal,
}

/// The error of every call: one [`Diagnostic`] or more. It displays them all as the `spirea` command does.
#[derive(Clone, Debug)]
pub struct Error {
    pub(crate) diagnostics: Vec<Diagnostic>,
}

impl Error {
    pub(crate) fn one(diagnostic: spirea_diagnostic::Diagnostic) -> Self {
        Self { diagnostics: vec![Diagnostic(diagnostic)] }
    }

    #[cfg(feature = "glsl")]
    pub(crate) fn in_glsl(file_name: Option<&str>, found: Vec<spirea_diagnostic::Diagnostic>) -> Self {
        Self { diagnostics: Diagnostic::all_in(file_name, found) }
    }

    /// Why the call failed.
    pub fn kind(&self) -> ErrorKind {
        let has = |kind| self.diagnostics.iter().any(|diagnostic| diagnostic.0.kind == kind);
        if has(Kind::Invalid) {
            ErrorKind::Invalid
        } else if has(Kind::Unsupported) {
            ErrorKind::Unsupported
        } else {
            ErrorKind::Internal
        }
    }

    /// What was found. There is at least one error among them.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// Takes the diagnostics.
    pub fn into_diagnostics(self) -> Vec<Diagnostic> {
        self.diagnostics
    }

    /// The text that the `spirea` command prints for an input of this name, with ANSI colours if `color` is set.
    pub fn render(&self, input_name: &str, color: bool) -> String {
        let rendered: Vec<_> = self.diagnostics.iter().map(|it| it.render(input_name, color)).collect();
        rendered.join("\n\n")
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, diagnostic) in self.diagnostics.iter().enumerate() {
            write!(f, "{}{diagnostic}", if index == 0 { "" } else { "\n\n" })?;
        }
        Ok(())
    }
}

impl std::error::Error for Error {}
