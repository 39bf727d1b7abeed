//! Turns the bare places of a diagnostic into what a person can read: names, excerpts and source lines.

mod debug_info;

use std::ops::Range;

use spirea_diagnostic::{Diagnostic, Excerpt, Highlight, Label, Place};
use spirea_spirv::{Id, Inst, Module};

use self::debug_info::DebugInfo;
use crate::Assembled;
use crate::assemble::lexer::Lexer;
use crate::excerpt::{Lines, MarkedLine, printable};
use crate::names::{Names, is_name_byte};
use crate::print::Printer;

/// Names the ids in `diagnostics`, and gives each its excerpts and its place in the source.
///
/// `origin` is the assembly that `module` came from, if it did.
pub fn locate(module: &Module<'_>, origin: Option<(&str, &Assembled)>, diagnostics: &mut [Diagnostic]) {
    if diagnostics.is_empty() {
        return;
    }
    let names = match origin {
        Some((source, assembled)) => Names::from_source(module, source, &assembled.names),
        None => Names::friendly(module),
    };
    let assembly = origin.map(|(source, assembled)| Assembly { source, assembled, lines: Lines::new(source) });
    let locator = Locator { module, names, assembly, debug_info: DebugInfo::new(module) };
    for diagnostic in diagnostics {
        locator.name_ids(diagnostic);
        locator.add_excerpts(diagnostic);
    }
}

struct Locator<'a> {
    module: &'a Module<'a>,
    names: Names,
    assembly: Option<Assembly<'a>>,
    debug_info: DebugInfo<'a>,
}

struct Assembly<'a> {
    source: &'a str,
    assembled: &'a Assembled,
    lines: Lines<'a>,
}

/// A label on an instruction that the module has.
struct Mark<'a> {
    inst: Inst<'a>,
    word: Option<u16>,
    text: &'a str,
    is_primary: bool,
}

impl Locator<'_> {
    fn name_ids(&self, diagnostic: &mut Diagnostic) {
        let details = &mut **diagnostic;
        let labels = details.primary.iter_mut().chain(&mut details.related).map(|label| &mut label.text);
        for text in labels.chain(&mut details.help).chain(&mut details.notes).chain([&mut details.message]) {
            *text = self.with_names(&printable(text));
        }
    }

    fn with_names(&self, text: &str) -> String {
        const LONGEST_NAME: usize = 100;
        let mut pieces = text.split('%');
        let mut named = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let (word, rest) = piece.split_at(piece.bytes().take_while(|&byte| is_name_byte(byte)).count());
            let name = word.parse().ok().and_then(|number| self.names.get(Id(number))).unwrap_or(word.as_bytes());
            named.push('%');
            named.extend(name.iter().take(LONGEST_NAME).map(|&byte| char::from(byte)));
            named.extend((name.len() > LONGEST_NAME).then_some('…'));
            named.push_str(rest);
        }
        named
    }

    fn mark<'a>(&'a self, label: &'a Label, is_primary: bool) -> Option<Mark<'a>> {
        let Place { instruction, word } = label.place;
        let inst = (instruction < self.module.instruction_count()).then(|| self.module.inst(instruction))?;
        Some(Mark { inst, word, text: &label.text, is_primary })
    }

    fn add_excerpts(&self, diagnostic: &mut Diagnostic) {
        let details = &mut **diagnostic;
        let related = details.related.iter().filter_map(|label| self.mark(label, false));
        let mut marks: Vec<_> =
            details.primary.iter().filter_map(|label| self.mark(label, true)).chain(related).collect();
        marks.sort_by_key(|mark| mark.inst.index());
        if marks.is_empty() {
            return;
        }
        details.excerpts.push(self.disassembly(&marks));
        let Some(primary) = marks.iter().find(|mark| mark.is_primary) else { return };
        let in_assembly =
            || self.assembly.as_ref()?.place(primary).map(|(location, excerpt)| (location, Some(excerpt)));
        if let Some((location, excerpt)) = self.debug_info.place(primary.inst).or_else(in_assembly) {
            details.location = Some(location);
            details.excerpts.extend(excerpt);
        }
    }

    fn disassembly(&self, marks: &[Mark<'_>]) -> Excerpt {
        let mut excerpt = Excerpt { first_line: None, text: String::new(), highlights: Vec::new() };
        let mut last: Option<(u32, usize, String)> = None;
        for mark in marks {
            let MarkedLine { text, mark: range } = self.line(mark.inst, mark.word);
            // Marks on one instruction share its line, unless it had to be cut in different places for them.
            let start = match &last {
                Some((index, start, line)) if *index == mark.inst.index() && *line == text => *start,
                _ => {
                    excerpt.text.extend(last.is_some().then_some('\n'));
                    excerpt.text.push_str(&text);
                    excerpt.text.len() - text.len()
                }
            };
            let range = start + range.start..start + range.end;
            excerpt.highlights.push(Highlight { range, text: mark.text.to_owned(), is_primary: mark.is_primary });
            last = Some((mark.inst.index(), start, text));
        }
        excerpt
    }

    fn line(&self, inst: Inst<'_>, word: Option<u16>) -> MarkedLine {
        let mut printer = Printer { names: &self.names, color: false, out: Vec::new() };
        if inst.result() != Id::NONE {
            printer.id(inst.result());
            printer.text(" = ");
        }
        printer.operation(inst);
        let line = String::from_utf8_lossy(&printer.out);
        MarkedLine::new(&line, word.and_then(|word| token_of_word(inst, &line, word)).unwrap_or(0..line.len()))
    }
}

impl Assembly<'_> {
    fn place(&self, mark: &Mark<'_>) -> Option<(spirea_diagnostic::Location, Excerpt)> {
        let statement = self.assembled.source_of_word(mark.inst.word_offset())?;
        let text = self.source.get(statement.clone())?;
        let token = mark.word.and_then(|word| token_of_word(mark.inst, text, word)).unwrap_or(0..text.len());
        Some(self.lines.excerpt(statement.start + token.start..statement.start + token.end, mark.text, mark.is_primary))
    }
}

/// The part of `text`, which is `inst` as assembly, that stands for its `word`th word.
fn token_of_word(inst: Inst<'_>, text: &str, word: u16) -> Option<Range<usize>> {
    let info = inst.op().info();
    let prefix = 1 + usize::from(info.has_type) + usize::from(info.has_result);
    // The text is `%result = OpName %type operands...`, and the words are the opcode, the type, the result, the operands.
    let opcode = if info.has_result { 2 } else { 0 };
    let first_operand = opcode + 1 + usize::from(info.has_type);
    let index = match usize::from(word).checked_sub(prefix) {
        Some(position) => first_operand + inst.kinds().get(..=position)?.iter().flatten().count().checked_sub(1)?,
        None if word == 0 => opcode,
        None if word == 1 && info.has_type => opcode + 1,
        None => 0,
    };
    // Raw words need not be one token to an operand.
    let is_regular = Lexer::new(text).count() == first_operand + inst.operands().count();
    Lexer::new(text).nth(index).filter(|_| is_regular).map(|token| token.range())
}
