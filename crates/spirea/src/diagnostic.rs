//! The public face of a diagnostic.

use std::fmt;

use spirea_diagnostic::Kind;

/// Whether a [`Diagnostic`] stopped the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "lowercase"))]
#[cfg_attr(feature = "_typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub enum Severity {
    /// The work was not done.
    Error,
    /// The work was done, with something to know about it.
    Warning,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Error => "error",
            Self::Warning => "warning",
        })
    }
}

/// One error or warning. It displays as the `spirea` command prints it, without colour.
///
/// A source is called by the `file_name` of its options, and any other input `<input>`. [`Self::render`] takes a name.
#[derive(Clone)]
pub struct Diagnostic(pub(crate) spirea_diagnostic::Diagnostic);

impl Diagnostic {
    /// These diagnostics, as about the input of this name.
    #[cfg(feature = "_source")]
    pub(crate) fn all_in(input_name: Option<&str>, mut found: Vec<spirea_diagnostic::Diagnostic>) -> Vec<Self> {
        found.iter_mut().for_each(|it| it.input_name = input_name.map(str::to_owned));
        found.into_iter().map(Self).collect()
    }

    /// Whether this is an error or a warning.
    pub fn severity(&self) -> Severity {
        if self.0.kind == Kind::Warning { Severity::Warning } else { Severity::Error }
    }

    /// The name of the rule, such as `access-chain-index`. It never changes; [`codes`](crate::codes) explains it.
    pub fn code(&self) -> &'static str {
        self.0.code.name
    }

    /// What is wrong, for a person. The wording may change in any release.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// What would mend it.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// Further facts that explain it.
    pub fn notes(&self) -> impl Iterator<Item = &str> {
        self.0.notes.iter().map(String::as_str)
    }

    /// Vulkan's name for the rule, such as `VUID-StandaloneSpirv-None-04633`.
    pub fn vuid(&self) -> Option<&str> {
        self.0.vuid.as_deref()
    }

    /// The index of the instruction at fault, counted from 0.
    pub fn instruction(&self) -> Option<u32> {
        self.0.instruction()
    }

    /// The source file that [`Self::line`] is in, as the module's debug information names it. A line with no file
    /// is in the input itself.
    pub fn file(&self) -> Option<&str> {
        self.0.location.as_ref()?.file.as_deref()
    }

    /// The line at fault, counted from 1.
    pub fn line(&self) -> Option<u32> {
        Some(self.0.location.as_ref()?.line)
    }

    /// The column at fault, counted from 1.
    pub fn column(&self) -> Option<u32> {
        self.0.location.as_ref()?.column
    }

    /// The text that the `spirea` command prints for an input of this name, with ANSI colours if `color` is set.
    pub fn render(&self, input_name: &str, color: bool) -> String {
        crate::render::render(&self.0, input_name, color)
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(self.0.input_name.as_deref().unwrap_or("<input>"), false))
    }
}

impl fmt::Debug for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Diagnostic")
            .field("code", &self.code())
            .field("message", &self.message())
            .field("instruction", &self.instruction())
            .field("line", &self.line())
            .finish_non_exhaustive()
    }
}
