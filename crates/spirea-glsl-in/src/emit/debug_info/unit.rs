//! The compilation unit, its files, and places in them.

use rustc_hash::FxHashMap;
use spirea_spirv::Id;
use spirea_spirv::grammar::ShaderDebugOp::{DebugCompilationUnit, DebugSource, DebugSourceContinued};
use spirea_spirv::grammar::SourceLanguage;

use super::writer::Writer;
use crate::options::DebugSymbols;
use crate::preprocess::Preprocessed;
use crate::source::{Sources, Span};

/// The most bytes in an `OpString`, which also has an opcode, a result and a terminator.
const LONGEST_STRING: usize = 4 * (u16::MAX as usize - 3);
const FORMAT_VERSION: u32 = 1;
const DWARF_VERSION: u32 = 4;

pub(super) struct Unit<'e, 'a> {
    pub writer: Writer<'e, 'a>,
    /// The `DebugCompilationUnit`.
    pub id: Id,
    sources: &'a Sources,
    own_name: &'a str,
    /// The text to record for each name.
    texts: FxHashMap<&'a str, &'a str>,
    /// The `DebugSource` of each text that has been recorded, and the length of each of its lines.
    recorded: FxHashMap<&'a str, (Id, Vec<usize>)>,
}

impl<'e, 'a> Unit<'e, 'a> {
    pub(super) fn new(writer: Writer<'e, 'a>, source: &'a Preprocessed) -> Self {
        let sources = &source.sources;
        let mut texts = FxHashMap::default();
        if writer.emitter.options.debug_symbols == DebugSymbols::WithSource {
            for (name, text) in sources.readings().filter(|(_, text)| !text.is_empty()) {
                texts.entry(name).or_insert(text);
            }
        }
        let own_name = sources.files().next().map_or("", |(name, _)| name);
        let mut unit = Self { writer, id: Id::NONE, sources, own_name, texts, recorded: FxHashMap::default() };
        // A header of macros alone is recorded too, so that the shader can be edited and compiled again.
        sources.files().for_each(|(name, _)| _ = unit.file(name, 1));
        let language = if source.version.is_es() { SourceLanguage::ESSL } else { SourceLanguage::GLSL };
        let [version, dwarf, language] =
            [FORMAT_VERSION, DWARF_VERSION, language.word()].map(|it| unit.writer.number(it));
        let (own, _) = unit.file(own_name, 1);
        unit.id = unit.writer.distinct(DebugCompilationUnit, &[version, dwarf, own, language]);
        unit
    }

    /// The source, the line and the column where `span` starts. What has no place in the text has line 0.
    pub(super) fn place(&mut self, span: Span) -> [Id; 3] {
        let (source, line, length) = self.locate(span);
        let column = self.sources.column(span);
        let (line, column) = match length {
            _ if span == Span::default() => (0, 0),
            Some(length) if column as usize > length => (line, 0),
            _ => (line, column),
        };
        [source, self.writer.number(line), self.writer.number(column)]
    }

    /// The source and the line of code. `#line 0` leaves it with none.
    pub(super) fn line(&mut self, span: Span) -> Option<[Id; 2]> {
        let (source, line, _) = self.locate(span);
        (line != 0).then(|| [source, self.writer.number(line)])
    }

    fn locate(&mut self, span: Span) -> (Id, u32, Option<usize>) {
        let position = self.sources.position(span);
        let (source, length) = self.file(position.file.unwrap_or(self.own_name), position.line);
        (source, position.line, length)
    }

    /// The `DebugSource` for a line of a file, and the line's length if that has the text.
    ///
    /// A line must be within the text of its source, so one that `#line` puts beyond it gets a source with no text.
    fn file(&mut self, name: &'a str, line: u32) -> (Id, Option<usize>) {
        if let Some(text) = self.texts.get(name) {
            let (source, lengths) = self.recorded.entry(name).or_insert_with(|| record(&mut self.writer, name, text));
            if let Some(&length) = lengths.get(line.saturating_sub(1) as usize) {
                return (*source, Some(length));
            }
        }
        let name = self.writer.string(name);
        (self.writer.shared(DebugSource, &[name]), None)
    }
}

/// Writes the `DebugSource` of a text, and measures its lines.
fn record(writer: &mut Writer, name: &str, text: &str) -> (Id, Vec<usize>) {
    // A carriage return alone ends a line in GLSL, but not in every debugger.
    let text = text.split("\r\n").map(|part| part.replace('\r', "\n")).collect::<Vec<_>>().join("\r\n");
    let name = writer.string(name);
    let mut rest = &text[..];
    let first = writer.emitter.module.string(take_string(&mut rest));
    let source = writer.distinct(DebugSource, &[name, first]);
    while !rest.is_empty() {
        let part = writer.emitter.module.string(take_string(&mut rest));
        writer.distinct(DebugSourceContinued, &[part]);
    }
    (source, text.lines().map(str::len).collect())
}

/// Takes as much text as one string holds, in whole lines if it can.
fn take_string<'t>(text: &mut &'t str) -> &'t str {
    let most = text.floor_char_boundary(LONGEST_STRING);
    let end = text[..most].rfind('\n').filter(|_| most < text.len()).map_or(most, |at| at + 1);
    let taken;
    (taken, *text) = text.split_at(end);
    taken
}
