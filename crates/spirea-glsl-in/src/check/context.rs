//! What every part of the checker works within: what the source may use, and what has been reported about it.

use std::fmt::Display;

use spirea_diagnostic::Code;

use crate::availability::{Availability, suggest_target};
use crate::extensions::Extension;
use crate::options::{Options, Stage};
use crate::preprocess::Preprocessed;
use crate::source::{Report, Span};
use crate::version::Version;
use crate::{codes, preprocess};

/// The checker stops at this many errors, and keeps no more warnings than this.
const MAX_REPORTS: u32 = 100;
/// The most steps of the work that can outgrow the source: scalars that are folded, and overloads that are compared.
const MAX_WORK: usize = 1 << 24;

pub(super) struct Context<'a> {
    pub source: &'a Preprocessed,
    pub options: &'a Options,
    pub stage: Stage,
    pub version: Version,
    reports: Vec<Report>,
    errors: u32,
    warnings: u32,
    work: usize,
}

impl<'a> Context<'a> {
    pub(super) fn new(source: &'a Preprocessed, options: &'a Options) -> Self {
        let Preprocessed { stage, version, .. } = *source;
        Self { source, options, stage, version, reports: Vec::new(), errors: 0, warnings: 0, work: 0 }
    }

    pub(super) fn into_reports(self) -> Vec<Report> {
        self.reports
    }

    pub(super) fn has_errors(&self) -> bool {
        self.errors > 0
    }

    #[cold]
    pub(super) fn report(&mut self, report: Report) {
        let count = if report.is_error() { &mut self.errors } else { &mut self.warnings };
        if *count < MAX_REPORTS {
            *count += 1;
            self.reports.push(report);
        }
    }

    /// Whether nothing more will be reported, so that there is no point in looking.
    #[inline]
    pub(super) fn has_given_up(&self) -> bool {
        self.errors == MAX_REPORTS
    }

    /// Reports a limit that makes the rest too costly to check.
    #[cold]
    pub(super) fn give_up(&mut self, span: Span, message: impl Display) {
        self.error(codes::LIMIT, span, message);
        self.errors = MAX_REPORTS;
    }

    /// Counts work against the limit, and tells whether to do it.
    #[inline]
    pub(super) fn spend(&mut self, steps: usize, span: Span) -> bool {
        self.work = self.work.saturating_add(steps);
        if self.work > MAX_WORK {
            self.give_up(
                span,
                format_args!("folding constants and choosing overloads take more than {MAX_WORK} steps"),
            );
        }
        !self.has_given_up()
    }

    #[cold]
    pub(super) fn error(&mut self, code: &'static Code, span: Span, message: impl Display) {
        self.report(Report::invalid(code, span, message));
    }

    pub(super) fn has(&self, extension: Extension, span: Span) -> bool {
        self.source.extensions.at(span).contains(extension)
    }

    pub(super) fn is_available(&self, availability: &Availability, span: Span) -> bool {
        availability.stages.has(self.stage)
            && availability.is_in_language(self.version, self.source.extensions.at(span))
    }

    /// Reports `what`, the subject of a sentence, unless it is available.
    #[inline]
    pub(super) fn require(&mut self, availability: &Availability, span: Span, what: impl Display) -> bool {
        let is_available = self.is_available(availability, span);
        if !is_available {
            self.report_unavailable(availability, span, &what);
        } else {
            self.note_use(availability, span, &what);
        }
        is_available
    }

    /// Gives the warning that `#extension NAME : warn` asks for, if only such extensions make `what` available.
    #[inline]
    pub(super) fn note_use(&mut self, availability: &Availability, span: Span, what: &dyn Display) {
        if self.source.extensions.has_warned() {
            self.warn_of_extension(availability, span, what);
        }
    }

    #[cold]
    fn warn_of_extension(&mut self, availability: &Availability, span: Span, what: &dyn Display) {
        if !self.version.is_at_least(availability.desktop, availability.es)
            && let Some(extension) = self.source.extensions.warned_at(span, availability.extensions)
        {
            self.report(Report::warning(preprocess::EXTENSION, span, format_args!("{what} uses `{extension}`")));
        }
    }

    #[cold]
    pub(super) fn report_unavailable(&mut self, availability: &Availability, span: Span, what: &dyn Display) {
        if !availability.stages.has(self.stage) {
            return self.error(codes::WRONG_STAGE, span, format!("{what} does not exist in the {} stage", self.stage));
        }
        self.report(availability.report(self.version, span, what));
    }

    /// Reports `what`, the subject of a sentence, if the target's SPIR-V is older than `version`.
    pub(super) fn require_spirv(&mut self, version: spirea_spirv::Version, span: Span, what: impl Display) {
        if self.options.target_env.spirv_version() < version {
            let report = Report::invalid(codes::UNAVAILABLE, span, format_args!("{what} needs SPIR-V {version}"));
            self.report(suggest_target(report, version));
        }
    }
}
