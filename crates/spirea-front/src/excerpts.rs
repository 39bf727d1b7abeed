//! The parts of a source that a diagnostic shows.

use std::ops::Range;

use spirea_diagnostic::{Excerpt, Highlight};

/// An excerpt shows no more bytes than this on either side of its place.
pub const EXCERPT_REACH: usize = 200;

/// One line of a source.
pub struct Line {
    /// Its bytes, without its end.
    pub range: Range<usize>,
    pub number: u32,
}

/// The excerpts of one diagnostic. The place that is marked first is the one at fault.
pub struct Excerpts<'a> {
    source: &'a str,
    shown: Vec<(Range<usize>, Excerpt)>,
}

impl<'a> Excerpts<'a> {
    pub fn new(source: &'a str) -> Self {
        Self { source, shown: Vec::new() }
    }

    /// Marks what `place` has of `line`, where it starts, in an excerpt that already shows it if there is one.
    pub fn mark(&mut self, place: Range<usize>, line: &Line, text: String) {
        let is_primary = self.shown.is_empty();
        let start = place.start;
        let index = self.shown.iter().position(|(range, _)| (range.start..=range.end).contains(&start));
        let index = index.unwrap_or_else(|| {
            let boundary = |at| self.source.floor_char_boundary(at);
            let range = boundary(line.range.start.max(start.saturating_sub(EXCERPT_REACH)))
                ..boundary(line.range.end.min(start + EXCERPT_REACH)).max(start);
            let text = self.source[range.clone()].to_owned();
            self.shown.push((range, Excerpt { first_line: Some(line.number), text, highlights: Vec::new() }));
            self.shown.len() - 1
        });
        let (range, excerpt) = &mut self.shown[index];
        let range = start - range.start..place.end.min(range.end) - range.start;
        excerpt.highlights.push(Highlight { range, text, is_primary });
    }

    pub fn finish(self) -> Vec<Excerpt> {
        self.shown.into_iter().map(|(_, excerpt)| excerpt).collect()
    }
}
