//! Cuts the lines that a diagnostic shows out of text that may hold anything.

use std::borrow::Cow;
use std::ops::Range;

use spirea_diagnostic::{Diagnostic, Excerpt, Highlight, Location};

/// `text` with an escape for each character that a terminal would act on.
pub fn printable(text: &str) -> Cow<'_, str> {
    // The marks that change the direction of writing can disguise a line as well as any escape sequence.
    let is_active = |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(is_active) {
        return text.into();
    }
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if is_active(c) { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    shown.into()
}

/// One line fit to show, and the part of it to mark.
pub(crate) struct MarkedLine {
    pub text: String,
    pub mark: Range<usize>,
}

impl MarkedLine {
    /// Keeps the start of a long line, and what is in and around `mark`.
    pub(crate) fn new(line: &str, mark: Range<usize>) -> Self {
        let mut text = String::new();
        push_shortened(&line[..mark.start], 60, 60, &mut text);
        let start = text.len();
        push_shortened(&line[mark.clone()], 140, 0, &mut text);
        let end = text.len();
        push_shortened(&line[mark.end..], 100, 0, &mut text);
        Self { text, mark: start..end }
    }

    pub(crate) fn into_excerpt(self, number: Option<u32>, label: &str, is_primary: bool) -> Excerpt {
        let highlight = Highlight { range: self.mark, text: label.to_owned(), is_primary };
        Excerpt { first_line: number, text: self.text, highlights: vec![highlight] }
    }
}

/// Joins one-line excerpts that are the same line, or that follow one another. Each comes with the number of its line
/// or, for disassembly, of its instruction.
pub(crate) fn joined(lines: impl IntoIterator<Item = (u32, Excerpt)>) -> Vec<Excerpt> {
    let mut excerpts: Vec<Excerpt> = Vec::new();
    let mut last_number = 0;
    for (number, line) in lines {
        let before = std::mem::replace(&mut last_number, number);
        let last = match excerpts.last_mut() {
            // A long line may have been cut in another place for each mark.
            Some(last) if before == number && last.text.rsplit('\n').next() == Some(&line.text) => last,
            Some(last) if line.first_line.is_none() || before + 1 == number => {
                last.text.extend(["\n", &line.text]);
                last
            }
            _ => {
                excerpts.push(line);
                continue;
            }
        };
        let start = last.text.len() - line.text.len();
        let moved = |it: Highlight| Highlight { range: start + it.range.start..start + it.range.end, ..it };
        last.highlights.extend(line.highlights.into_iter().map(moved));
    }
    excerpts
}

/// Appends `text`, or about its first `head` and last `tail` bytes if it is much longer than those.
fn push_shortened(text: &str, head: usize, tail: usize, out: &mut String) {
    let show = |part: &str| printable(&part.replace('\t', "    ")).into_owned();
    if text.len() <= head + tail + 10 {
        return out.push_str(&show(text));
    }
    out.push_str(&show(&text[..text.floor_char_boundary(head)]));
    out.push('…');
    out.push_str(&show(&text[text.ceil_char_boundary(text.len() - tail)..]));
}

/// Text with an index of its lines.
pub(crate) struct Lines<'s> {
    text: &'s str,
    starts: Vec<usize>,
}

impl<'s> Lines<'s> {
    pub(crate) fn new(text: &'s str) -> Self {
        let first = if text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
        Self { text, starts: [first].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect() }
    }

    /// Where `bytes` start, and that line with them marked.
    pub(crate) fn excerpt(&self, bytes: Range<usize>, label: &str, is_primary: bool) -> (Location, Excerpt) {
        let index = self.starts.partition_point(|&start| start <= bytes.start).saturating_sub(1);
        let start = self.starts[index];
        let end = self.starts.get(index + 1).copied().unwrap_or(self.text.len());
        let line = self.text[start..end].trim_end_matches(['\r', '\n']);
        let within = |offset: usize| line.floor_char_boundary(offset.saturating_sub(start));
        let mark = within(bytes.start)..within(bytes.end);
        let number = index as u32 + 1;
        let column = line[..mark.start].chars().count() as u32 + 1;
        let location = Location { file: None, line: number, column: Some(column) };
        (location, MarkedLine::new(line, mark).into_excerpt(Some(number), label, is_primary))
    }

    /// Makes `bytes` the place of `diagnostic`.
    pub(crate) fn point_at(&self, bytes: Range<usize>, diagnostic: &mut Diagnostic) {
        let (location, excerpt) = self.excerpt(bytes, "", true);
        diagnostic.location = Some(location);
        diagnostic.excerpts.push(excerpt);
    }
}
