//! Resolves names, checks types and the rules of declarations, and builds the typed tree.

mod overload;

use std::fmt::Display;

pub(crate) use overload::{Callee, Candidates, Parameter, Signature};
use spirea_diagnostic::Code;
use spirea_spirv::grammar::ExecutionMode;

use crate::availability::Availability;
use crate::extensions::Extension;
use crate::preprocess::{Preprocessed, Version};
use crate::source::{Report, Span};
use crate::tree::Shader;
use crate::types::{Scalar, Type};
use crate::{Options, Stage, codes};

/// No more errors than this are kept.
const MAX_REPORTS: usize = 100;

pub(crate) struct Checker<'a> {
    pub source: &'a Preprocessed,
    pub options: &'a Options,
    pub stage: Stage,
    pub version: Version,
    pub shader: Shader<'a>,
    /// How many branches and loops are around the current expression.
    pub control_depth: u32,
    pub is_in_main: bool,
    /// Whether the current function has had a `return`.
    pub has_returned: bool,
    reports: Vec<Report>,
}

impl Checker<'_> {
    #[cold]
    pub(crate) fn report(&mut self, report: Report) {
        if self.reports.len() < MAX_REPORTS || report.is_error() && !self.reports.iter().any(Report::is_error) {
            self.reports.push(report);
        }
    }

    #[cold]
    pub(crate) fn error(&mut self, code: &'static Code, span: Span, message: impl Display) {
        self.report(Report::invalid(code, span, message));
    }

    pub(crate) fn has(&self, extension: Extension, span: Span) -> bool {
        self.source.extensions.at(span).contains(extension)
    }

    pub(crate) fn is_available(&self, availability: &Availability, span: Span) -> bool {
        availability.stages.has(self.stage)
            && availability.is_in_language(self.version, self.source.extensions.at(span))
    }

    /// Reports `what`, the subject of a sentence, unless it is available.
    #[inline]
    pub(crate) fn require(&mut self, availability: &Availability, span: Span, what: impl Display) -> bool {
        let is_available = self.is_available(availability, span);
        if !is_available {
            self.report_unavailable(availability, span, &what);
        }
        is_available
    }

    #[cold]
    fn report_unavailable(&mut self, availability: &Availability, span: Span, what: &dyn Display) {
        if !availability.stages.has(self.stage) {
            return self.error(codes::WRONG_STAGE, span, format!("{what} does not exist in the {} stage", self.stage));
        }
        let report =
            Report::invalid(codes::UNAVAILABLE, span, format!("{what} needs {}", availability.needs(self.version)));
        self.report(match availability.extensions.first() {
            Some(extension) => report.help(format!("add `#extension {extension} : require`")),
            None => report,
        });
    }

    /// Whether a layout qualifier so far has given this mode.
    pub(crate) fn has_mode(&self, mode: ExecutionMode) -> bool {
        self.shader.modes.iter().any(|(known, _)| *known == mode)
    }

    /// Whether `from` converts to `to` implicitly.
    pub(crate) fn converts(&self, from: Type, to: Type, span: Span) -> bool {
        match (from.scalar(), to.scalar()) {
            (Some(source), Some(target)) => {
                from.with_scalar(target) == to && self.scalar_converts(source, target, span)
            }
            _ => from == to,
        }
    }

    fn scalar_converts(&self, from: Scalar, to: Scalar, _: Span) -> bool {
        from == to || from.widens_to(to)
    }
}
