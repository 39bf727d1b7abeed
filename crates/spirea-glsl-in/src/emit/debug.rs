//! The source text, and the line of each instruction.

use rustc_hash::FxHashMap;
use spirea_spirv::builder::Builder;
use spirea_spirv::grammar::{Op, SourceLanguage};
use spirea_spirv::{Id, words};

use super::Emitter;
use super::debug_info::Trail;
use crate::preprocess::Preprocessed;
use crate::source::{Sources, Span};
use crate::tree::Note;

pub(super) struct Lines<'a> {
    sources: &'a Sources,
    /// The `OpString` of the source's name.
    source: Id,
    /// The `OpString` of each file name.
    files: FxHashMap<&'a str, Id>,
    /// The file and line in force. The end of a block ends it.
    current: Option<(Id, u32)>,
}

impl Lines<'_> {
    pub(super) fn forget(&mut self) {
        self.current = None;
    }
}

pub(super) fn describe_source<'a>(module: &mut Builder, source: &'a Preprocessed, in_full: bool) -> Option<Lines<'a>> {
    let language = if source.version.is_es() { SourceLanguage::ESSL } else { SourceLanguage::GLSL };
    let version = u32::from(source.version.number);
    if !in_full {
        module.sources.push(Op::Source, words![language, version]);
        return None;
    }
    let mut files = FxHashMap::default();
    let mut own = None;
    for (name, text) in source.sources.files() {
        let file = module.source_file(language, version, name, text);
        files.insert(name, file);
        own.get_or_insert(file);
    }
    Some(Lines { sources: &source.sources, source: own?, files, current: None })
}

impl Emitter<'_> {
    /// Attributes the instructions that follow to the line of `span`.
    #[inline]
    pub(super) fn line(&mut self, span: Span) {
        if self.lines.is_some() || self.trail.is_some() {
            self.record_line(span);
        }
    }

    #[cold]
    fn record_line(&mut self, span: Span) {
        if self.lines.is_some() {
            self.move_to(span);
        }
        self.trace(|trail, at| trail.line(at, span));
    }

    /// Adds to the trail, if there is one. `record` also gets the length of the code so far.
    #[inline]
    pub(super) fn trace(&mut self, record: impl FnOnce(&mut Trail, usize)) {
        if let Some(trail) = &mut self.trail {
            record(trail, self.module.functions.len());
        }
    }

    #[cold]
    pub(super) fn note(&mut self, note: Note) {
        // A note makes no code, but a function that is emitted many times must still fill the module.
        self.counts.words += 1;
        self.trace(|trail, at| trail.note(at, note));
    }

    /// Attributes what `declare` adds among the globals to the line of `span`.
    pub(super) fn global_at(&mut self, span: Span, declare: impl FnOnce(&mut Builder) -> Id) -> Id {
        let position = if self.lines.is_some() { self.position(span) } else { None };
        let Some(operands) = position else { return declare(&mut self.module) };
        self.module.globals.push(Op::Line, words![operands.0, operands.1, 0]);
        let id = declare(&mut self.module);
        self.module.globals.push(Op::NoLine, words![]);
        id
    }

    /// Adds an `OpLine` for `span`, unless its line is in force.
    #[cold]
    fn move_to(&mut self, span: Span) {
        if self.function.block.is_some()
            && let Some((file, line)) = self.position(span)
            && let Some(lines) = &mut self.lines
            && lines.current.replace((file, line)) != Some((file, line))
        {
            self.module.functions.push(Op::Line, words![file, line, lines.sources.column(span)]);
        }
    }

    #[cold]
    fn position(&mut self, span: Span) -> Option<(Id, u32)> {
        let lines = self.lines.as_mut()?;
        let position = lines.sources.position(span);
        let file = match position.file {
            Some(name) => *lines.files.entry(name).or_insert_with(|| self.module.string(name)),
            None => lines.source,
        };
        Some((file, position.line))
    }
}
