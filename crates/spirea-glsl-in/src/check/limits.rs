//! How much a shader may ask of the checker, and when the checker stops.

use std::fmt::Display;

use super::Checker;
use crate::codes;
use crate::source::{Report, Span};

/// The checker stops at this many errors, and keeps no more warnings than this.
const MAX_REPORTS: u32 = 100;
/// The most steps of the work that can outgrow the source: scalars that are folded, and overloads that are compared.
const MAX_WORK: usize = 1 << 24;

#[derive(Default)]
pub(super) struct Budget {
    errors: u32,
    warnings: u32,
    work: usize,
}

impl Checker<'_> {
    #[cold]
    pub(crate) fn report(&mut self, report: Report) {
        let count = if report.is_error() { &mut self.budget.errors } else { &mut self.budget.warnings };
        if *count < MAX_REPORTS {
            *count += 1;
            self.reports.push(report);
        }
    }

    /// Whether nothing more will be reported, so that there is no point in looking.
    #[inline]
    pub(super) fn has_given_up(&self) -> bool {
        self.budget.errors == MAX_REPORTS
    }

    /// Reports a limit that makes the rest too costly to check.
    #[cold]
    pub(super) fn give_up(&mut self, span: Span, message: impl Display) {
        self.error(codes::LIMIT, span, message);
        self.budget.errors = MAX_REPORTS;
    }

    /// Counts work against the limit, and tells whether to do it.
    #[inline]
    pub(super) fn spend(&mut self, steps: usize, span: Span) -> bool {
        self.budget.work = self.budget.work.saturating_add(steps);
        if self.budget.work > MAX_WORK {
            self.give_up(
                span,
                format_args!("folding constants and choosing overloads take more than {MAX_WORK} steps"),
            );
        }
        !self.has_given_up()
    }
}
