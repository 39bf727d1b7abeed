//! Places in the source, and diagnostics that point at them.

use std::fmt::Display;
use std::ops::Range;

use spirea_diagnostic::{Code, Diagnostic, Location};
use spirea_front::{Columns, Excerpts, Line, ReportDetails};

/// A stretch of the source, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub(crate) fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    /// From the start of this to the end of `last`.
    pub(crate) fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end }
    }

    pub(crate) fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

pub(crate) type Report = spirea_front::Report<Span>;

/// The work on something has failed, and that has been reported.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Failed;

pub(crate) type Outcome<T = ()> = Result<T, Failed>;

/// What the stages have found.
#[derive(Default)]
pub(crate) struct Reports {
    found: Vec<Report>,
    errors: usize,
    warnings: usize,
}

impl Reports {
    /// No more errors than this are kept, and no more warnings.
    const MOST: usize = 20;

    #[cold]
    pub(crate) fn add(&mut self, report: Report) -> Failed {
        let count = if report.is_error() { &mut self.errors } else { &mut self.warnings };
        *count += 1;
        if *count <= Self::MOST {
            self.found.push(report);
        }
        Failed
    }

    #[cold]
    pub(crate) fn error(&mut self, code: &'static Code, span: Span, message: impl Display) -> Failed {
        self.add(Report::invalid(code, span, message))
    }

    /// Whether further errors would be dropped, so that nothing is gained by looking for them.
    pub(crate) fn is_full(&self) -> bool {
        self.errors >= Self::MOST
    }

    /// `None` if there has been an error.
    pub(crate) fn passed(&self) -> Option<()> {
        (self.errors == 0).then_some(())
    }

    pub(crate) fn in_order(mut self) -> Vec<Report> {
        self.found.sort_by_key(|report| report.span().start);
        self.found
    }
}

/// The length of the line break that starts `bytes`, or 0.
#[inline]
pub(crate) fn line_break(bytes: &[u8]) -> usize {
    match bytes {
        [b'\r', b'\n', ..] | [0xc2, 0x85, ..] => 2,
        [b'\n' | b'\r' | 0x0b | 0x0c, ..] => 1,
        [0xe2, 0x80, 0xa8 | 0xa9, ..] => 3,
        _ => 0,
    }
}

/// The lines of a source. Only diagnostics and debug information need them.
pub(crate) struct Lines<'a> {
    source: &'a str,
    /// Each without its end.
    lines: Vec<Span>,
    columns: Columns,
}

impl<'a> Lines<'a> {
    pub(crate) fn of(source: &'a str) -> Self {
        let (mut lines, mut start, mut at) = (Vec::new(), 0, 0);
        while at < source.len() {
            let length = line_break(&source.as_bytes()[at..]);
            if length > 0 {
                lines.push(Span::new(start, at));
                start = at + length;
            }
            at += length.max(1);
        }
        lines.push(Span::new(start, at));
        Self { source, lines, columns: Columns::default() }
    }

    /// The line where `span` starts.
    pub(crate) fn line(&self, span: Span) -> Line {
        let number = self.lines.partition_point(|line| line.start <= span.start);
        Line { range: self.lines[number - 1].range(), number: number as u32 }
    }

    pub(crate) fn column(&self, line: &Line, span: Span) -> u32 {
        self.columns.of(self.source, line.range.start, span.start as usize)
    }

    pub(crate) fn diagnostic(&self, report: Report) -> Diagnostic {
        let ReportDetails { mut diagnostic, span, label, related } = report.into_details();
        let line = self.line(span);
        diagnostic.location = Some(Location { file: None, line: line.number, column: Some(self.column(&line, span)) });
        let mut excerpts = Excerpts::new(self.source);
        for (span, text) in std::iter::once((span, label)).chain(related) {
            excerpts.mark(span.range(), &self.line(span), text);
        }
        diagnostic.excerpts = excerpts.finish();
        diagnostic
    }
}
