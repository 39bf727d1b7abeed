//! Diagnostics that do not have their lines yet.

use std::fmt;

use spirea_diagnostic::{Code, Diagnostic, Kind};

/// An error or a warning at a span `S` of source text. It is one word wide.
#[derive(Clone, Debug)]
pub struct Report<S>(Box<ReportDetails<S>>);

/// The contents of a [`Report`], for the compiler that gives it its lines and excerpts.
#[derive(Clone, Debug)]
pub struct ReportDetails<S> {
    pub diagnostic: Diagnostic,
    pub span: S,
    pub label: String,
    pub related: Vec<(S, String)>,
}

impl<S: Copy> Report<S> {
    #[cold]
    pub fn new(kind: Kind, code: &'static Code, span: S, message: impl fmt::Display) -> Self {
        let diagnostic = Diagnostic::new(kind, code, message);
        Self(Box::new(ReportDetails { diagnostic, span, label: String::new(), related: Vec::new() }))
    }

    pub fn invalid(code: &'static Code, span: S, message: impl fmt::Display) -> Self {
        Self::new(Kind::Invalid, code, span, message)
    }

    pub fn unsupported(code: &'static Code, span: S, message: impl fmt::Display) -> Self {
        Self::new(Kind::Unsupported, code, span, message)
    }

    pub fn warning(code: &'static Code, span: S, message: impl fmt::Display) -> Self {
        Self::new(Kind::Warning, code, span, message)
    }

    /// Sets the few words shown under the place at fault.
    #[must_use]
    pub fn label(mut self, text: impl fmt::Display) -> Self {
        self.0.label = text.to_string();
        self
    }

    /// Adds another place that explains the fault.
    #[must_use]
    pub fn related(mut self, span: S, text: impl fmt::Display) -> Self {
        self.0.related.push((span, text.to_string()));
        self
    }

    /// Says what would mend the fault.
    #[must_use]
    pub fn help(mut self, help: impl fmt::Display) -> Self {
        self.0.diagnostic.help = Some(help.to_string());
        self
    }

    #[must_use]
    pub fn note(mut self, note: impl fmt::Display) -> Self {
        self.0.diagnostic.notes.push(note.to_string());
        self
    }

    pub fn kind(&self) -> Kind {
        self.0.diagnostic.kind
    }

    pub fn is_error(&self) -> bool {
        self.kind() != Kind::Warning
    }

    pub fn span(&self) -> S {
        self.0.span
    }

    pub fn into_details(self) -> ReportDetails<S> {
        *self.0
    }
}
