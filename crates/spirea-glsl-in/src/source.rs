//! The text of a compilation, places in it, and diagnostics that point at them.

use std::cell::OnceCell;
use std::ops::Range;

use smallvec::SmallVec;
use spirea_diagnostic::{Diagnostic, Location};
use spirea_front::{Columns, EXCERPT_REACH, Excerpts, Line, ReportDetails};

/// A stretch of source. For a token from a macro's body, it is the macro's use in a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub(crate) start: u32,
    pub(crate) end: u32,
    /// The index of the extensions in force, above the number of the expansion that made the token, or 0.
    context: u32,
}

impl Span {
    const EXPANSION_BITS: u32 = 22;
    const EXPANSION_MASK: u32 = (1 << Self::EXPANSION_BITS) - 1;
    /// How many different sets of extensions the spans of one compilation can tell apart.
    pub(crate) const EXTENSION_STATES: usize = 1 << (32 - Self::EXPANSION_BITS);

    pub(crate) fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32, context: 0 }
    }

    /// Another stretch, under the same extensions and from the same macro.
    pub(crate) fn at(self, start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32, ..self }
    }

    /// From the start of this to the end of `last`.
    #[must_use]
    pub fn to(self, last: Self) -> Self {
        Self { end: self.end.max(last.end), ..self }
    }

    pub(crate) fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub(crate) fn extension_state(self) -> usize {
        (self.context >> Self::EXPANSION_BITS) as usize
    }

    pub(crate) fn with_extension_state(self, state: usize) -> Self {
        Self { context: self.context & Self::EXPANSION_MASK | (state as u32) << Self::EXPANSION_BITS, ..self }
    }

    pub(crate) fn is_from_macro(self) -> bool {
        self.expansion().is_some()
    }

    fn expansion(self) -> Option<usize> {
        ((self.context & Self::EXPANSION_MASK) as usize).checked_sub(1)
    }
}

/// An error or a warning. [`Sources::diagnostic`] gives it its place.
pub type Report = spirea_front::Report<Span>;

/// One reading of a file. A file that is included twice has two.
#[derive(Debug)]
struct File {
    name: String,
    range: Range<usize>,
    included_at: Option<Span>,
    /// Where each line starts. Only diagnostics, debug information and `__LINE__` need it.
    line_starts: OnceCell<Vec<u32>>,
    renumberings: Vec<Renumbering>,
}

/// What a `#line` says of the lines after it.
#[derive(Debug)]
struct Renumbering {
    /// The index of the first line that it covers.
    from: usize,
    line: u32,
    name: Option<std::rc::Rc<str>>,
}

/// One use of a macro.
#[derive(Debug)]
struct Expansion {
    /// The macro's name in its `#define`.
    definition: Span,
    used_at: Span,
}

/// A place as the user counts it: after `#line`, and from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position<'a> {
    /// The name of the file, or `None` for the source itself.
    pub file: Option<&'a str>,
    pub line: u32,
}

/// Every file of a compilation, end to end, so that an offset tells both the file and the place in it.
#[derive(Debug, Default)]
pub struct Sources {
    text: String,
    files: SmallVec<[File; 1]>,
    expansions: Vec<Expansion>,
    columns: Columns,
}

/// Follows each file, so that its end is not the start of the next.
const SEPARATOR: char = '\0';
/// A diagnostic names no more macros, and no more including files, than this.
const CHAIN_LENGTH: usize = 8;

impl Sources {
    /// The text of a span, as its file has it.
    pub fn text(&self, span: Span) -> &str {
        self.text.get(span.range()).unwrap_or_default()
    }

    /// The name and text of the source, and then of each file that was included, once each.
    pub fn files(&self) -> impl Iterator<Item = (&str, &str)> {
        let mut seen = rustc_hash::FxHashSet::default();
        let read = self.files.iter().enumerate().filter(|(index, file)| *index == 0 || file.included_at.is_some());
        let distinct = read.filter(move |(_, file)| seen.insert(file.name.as_str()));
        distinct.map(|(_, file)| (file.name.as_str(), &self.text[file.range.clone()]))
    }

    /// The name and text of all that was read, with further sources, the preamble and every reading of a file.
    pub(crate) fn readings(&self) -> impl Iterator<Item = (&str, &str)> {
        self.files.iter().map(|file| (file.name.as_str(), &self.text[file.range.clone()]))
    }

    /// The names of the files that were included, once each.
    pub fn included(&self) -> Vec<String> {
        if self.files.len() == 1 {
            return Vec::new();
        }
        self.files().skip(1).map(|(name, _)| name.to_owned()).collect()
    }

    /// The file and line where `span` starts.
    pub fn position(&self, span: Span) -> Position<'_> {
        let index = self.file_index(span);
        let file = &self.files[index];
        let line = self.line_index(file, span.start);
        let own_name = (index != 0).then_some(file.name.as_str());
        match file.renumberings[..file.renumberings.partition_point(|it| it.from <= line)].last() {
            Some(it) => Position {
                file: it.name.as_deref().or(own_name),
                line: it.line.saturating_add((line - it.from) as u32),
            },
            None => Position { file: own_name, line: line as u32 + 1 },
        }
    }

    /// The column where `span` starts, in characters from 1. The text must be complete.
    pub fn column(&self, span: Span) -> u32 {
        self.columns.of(&self.text, self.line_around(span).start, span.start as usize)
    }

    /// Gives a report its file, line, column and excerpts, and the macros and includes that led there.
    #[cold]
    pub fn diagnostic(&self, report: Report) -> Diagnostic {
        let ReportDetails { mut diagnostic, span, label, related } = report.into_details();
        let Position { file, line } = self.position(span);
        diagnostic.location = Some(Location { file: file.map(str::to_owned), line, column: Some(self.column(span)) });

        let mut shown = Excerpts::new(&self.text);
        self.highlight(&mut shown, span, label);
        for (other, text) in related {
            self.relate(&mut shown, span, other, text);
        }
        let expansion = |span: Span| span.expansion().map(|index| &self.expansions[index]);
        for it in std::iter::successors(expansion(span), |it| expansion(it.used_at)).take(CHAIN_LENGTH) {
            let text = format!("expanded from the macro `{}`", self.text(it.definition));
            self.relate(&mut shown, span, it.definition, text);
        }
        diagnostic.excerpts = shown.finish();

        let includers = self.includers(span).take(CHAIN_LENGTH);
        diagnostic.notes.extend(includers.map(|at| format!("included from {}", self.describe(at))));
        diagnostic
    }

    /// The `#include` directives that led to `span`, innermost first.
    pub(crate) fn includers(&self, span: Span) -> impl Iterator<Item = Span> {
        let includer = |span: &Span| self.files[self.file_index(*span)].included_at;
        std::iter::successors(includer(&span), includer)
    }

    fn relate(&self, shown: &mut Excerpts, primary: Span, other: Span, mut text: String) {
        if self.position(other).file != self.position(primary).file {
            text = format!("{text} ({})", self.describe(other));
        }
        self.highlight(shown, other, text);
    }

    fn highlight(&self, shown: &mut Excerpts, span: Span, text: String) {
        shown.mark(span.range(), &Line { range: self.line_around(span), number: self.position(span).line }, text);
    }

    /// `common.glsl:12`, or `line 12` of a source with no name.
    fn describe(&self, span: Span) -> String {
        let Position { file, line } = self.position(span);
        match file.unwrap_or(&self.files[0].name) {
            "" => format!("line {line}"),
            name => format!("{name}:{line}"),
        }
    }

    fn file_index(&self, span: Span) -> usize {
        self.files.partition_point(|file| file.range.start <= span.start as usize) - 1
    }

    fn line_starts<'a>(&self, file: &'a File) -> &'a [u32] {
        file.line_starts.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let ends_line = |&at: &usize| match bytes[at] {
                b'\r' => at + 1 == file.range.end || bytes[at + 1] != b'\n',
                byte => byte == b'\n',
            };
            let later = file.range.clone().filter(ends_line).map(|at| at as u32 + 1);
            std::iter::once(file.range.start as u32).chain(later).collect()
        })
    }

    fn line_index(&self, file: &File, offset: u32) -> usize {
        self.line_starts(file).partition_point(|&start| start <= offset) - 1
    }

    /// The line where `span` starts, without its end.
    fn line_around(&self, span: Span) -> Range<usize> {
        let file = &self.files[self.file_index(span)];
        let starts = self.line_starts(file);
        let index = self.line_index(file, span.start);
        let start = starts[index] as usize;
        let end = starts.get(index + 1).map_or(file.range.end, |&next| next as usize);
        start..start + self.text[start..end].trim_end_matches(['\r', '\n']).len()
    }
}

/// What the preprocessor records.
impl Sources {
    pub(crate) fn all_text(&self) -> &str {
        &self.text
    }

    pub(crate) fn add_file(&mut self, name: String, text: &str, included_at: Option<Span>) -> Range<usize> {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        let range = self.text.len()..self.text.len() + text.len();
        self.text.reserve(text.len() + 1);
        self.text.push_str(text);
        self.text.push(SEPARATOR);
        let (line_starts, renumberings) = Default::default();
        self.files.push(File { name, range: range.clone(), included_at, line_starts, renumberings });
        range
    }

    /// The name of the file that holds `span`, whatever `#line` says.
    pub(crate) fn file_name(&self, span: Span) -> &str {
        &self.files[self.file_index(span)].name
    }

    /// The blanks that open the line where `span` starts.
    pub(crate) fn indentation(&self, span: Span) -> &str {
        let line = &self.text[self.line_around(span)];
        &line[..line.bytes().take(EXCERPT_REACH).take_while(|c| matches!(c, b' ' | b'\t')).count()]
    }

    /// Makes the line after the one that holds `span` number `line`, of the file `name` if one is given.
    pub(crate) fn renumber(&mut self, span: Span, line: u32, name: Option<&str>) {
        let index = self.file_index(span);
        let from = self.line_index(&self.files[index], span.start) + 1;
        let renumberings = &mut self.files[index].renumberings;
        let name = name.map(Into::into).or_else(|| renumberings.last()?.name.clone());
        renumberings.push(Renumbering { from, line, name });
    }

    /// The span for the tokens of a macro's body. Past four million uses, it no longer tells the macro.
    pub(crate) fn expand(&mut self, definition: Span, used_at: Span) -> Span {
        if self.expansions.len() == Span::EXPANSION_MASK as usize {
            return used_at;
        }
        self.expansions.push(Expansion { definition, used_at });
        Span { context: self.expansions.len() as u32, ..used_at }
    }
}
