//! Turns the bare places of a diagnostic into what a person can read: names, excerpts and source lines.

mod debug_info;

use std::ops::Range;

use spirea_diagnostic::{Details, Diagnostic, Label, Location, Place};
use spirea_spirv::analysis::SourceLines;
use spirea_spirv::{Header, Id, Inst, Module};

use self::debug_info::recorded_place;
use crate::Assembled;
use crate::assemble::lexer::Lexer;
use crate::excerpt::{Lines, MarkedLine, joined, printable};
use crate::names::{Names, is_name_byte};
use crate::print::Printer;

const LONGEST_NAME: usize = 100;
/// One excerpt can cost as much as the longest line or instruction. Later diagnostics get only their names.
const MOST_LOCATED: usize = 100;

/// Names the ids in `diagnostics`, and gives each its excerpts and its place in the source.
pub fn locate(module: &Module<'_>, diagnostics: &mut [Diagnostic]) {
    if !diagnostics.is_empty() {
        locate_with(module, Names::friendly(module), diagnostics, None);
    }
}

/// Does what [`locate`] does for a module that came from assembly. Its lines are shown in place of disassembly, unless
/// the module's debug information says where the instruction came from.
pub fn locate_in_assembly(module: &Module<'_>, origin: (&str, &Assembled), diagnostics: &mut [Diagnostic]) {
    if diagnostics.is_empty() {
        return;
    }
    let assembly = Assembly::new(origin);
    let bytes_of = |place: Place| assembly.bytes_of(instruction(module, place.instruction)?, place.word);
    let names = Names::from_source(origin.0, &origin.1.names);
    locate_with(module, names, diagnostics, Some(&|diagnostic| assembly.show(diagnostic, bytes_of)));
}

fn instruction<'m>(module: &'m Module<'m>, index: u32) -> Option<Inst<'m>> {
    (index < module.instruction_count()).then(|| module.inst(index))
}

fn locate_with(
    module: &Module<'_>,
    names: Names,
    diagnostics: &mut [Diagnostic],
    show_assembly: Option<&dyn Fn(&mut Details)>,
) {
    let names = names.cut_to(LONGEST_NAME);
    let source_lines = SourceLines::new(module);
    diagnostics.iter_mut().for_each(|diagnostic| name_ids(diagnostic, &names));
    for diagnostic in diagnostics.iter_mut().take(MOST_LOCATED) {
        let inst = |index: u32| instruction(module, index);
        let recorded = diagnostic.instruction().and_then(inst).and_then(|inst| recorded_place(&source_lines, inst));
        if let (Some(show), None) = (show_assembly, &recorded) {
            show(diagnostic);
            continue;
        }
        let lines = labels(diagnostic).filter_map(|(Label { place, text }, is_primary)| {
            let line = disassembled(inst(place.instruction)?, place.word, &names);
            Some((place.instruction, line.into_excerpt(None, text, is_primary)))
        });
        let excerpts = joined(lines);
        diagnostic.excerpts.extend(excerpts);
        if let Some((location, _)) = recorded {
            show_source(diagnostic, location, |place| recorded_place(&source_lines, inst(place.instruction)?));
        }
    }
}

/// Shows each label of `diagnostic` on its line of the source. One in another file becomes a note.
fn show_source(
    diagnostic: &mut Details,
    location: Location,
    find: impl Fn(Place) -> Option<(Location, Option<MarkedLine>)>,
) {
    let mut lines = Vec::new();
    let mut notes = Vec::new();
    for (label, is_primary) in labels(diagnostic) {
        let text = if is_primary { "" } else { &label.text };
        match find(label.place) {
            Some((Location { file, line, .. }, Some(marked))) if file == location.file => {
                lines.push((line, marked.into_excerpt(Some(line), text, is_primary)));
            }
            Some((Location { file: Some(file), line, .. }, Some(_))) => notes.push(format!("{file}:{line}: {text}")),
            _ => {}
        }
    }
    lines.sort_by_key(|it| it.0);
    diagnostic.excerpts.extend(joined(lines));
    diagnostic.notes.append(&mut notes);
    diagnostic.location = Some(location);
}

/// Does what [`locate`] does for the error of reading words that were assembled but are not a module.
pub fn locate_unreadable(origin: (&str, &Assembled), diagnostic: &mut Diagnostic) {
    let (source, assembled) = origin;
    name_ids(diagnostic, &Names::from_source(source, &assembled.names).cut_to(LONGEST_NAME));
    let after = |&offset: &usize| Some(offset + (assembled.words.get(offset)? >> 16) as usize);
    let offset_of = |index: u32| std::iter::successors(Some(Header::WORDS), after).nth(index as usize);
    Assembly::new(origin).show(diagnostic, |place| assembled.source_of_word(offset_of(place.instruction)?));
}

/// The labels in the order of their instructions, each with whether it is the primary one.
fn labels(diagnostic: &Details) -> impl Iterator<Item = (&Label, bool)> {
    let related = diagnostic.related.iter().map(|label| (label, false));
    let mut labels: Vec<_> = diagnostic.primary.iter().map(|label| (label, true)).chain(related).collect();
    labels.sort_by_key(|(label, _)| label.place.instruction);
    labels.into_iter()
}

fn name_ids(diagnostic: &mut Details, names: &Names) {
    let labels = diagnostic.primary.iter_mut().chain(&mut diagnostic.related).map(|label| &mut label.text);
    for text in labels.chain(&mut diagnostic.help).chain(&mut diagnostic.notes).chain([&mut diagnostic.message]) {
        *text = with_names(&printable(text), names);
    }
}

fn with_names(text: &str, names: &Names) -> String {
    let mut pieces = text.split('%');
    let mut named = Vec::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        let (word, rest) = piece.split_at(piece.bytes().take_while(|&byte| is_name_byte(byte)).count());
        named.push(b'%');
        match word.parse() {
            Ok(number) if !word.starts_with('0') => names.write(Id(number), &mut named),
            _ => named.extend_from_slice(word.as_bytes()),
        }
        named.extend_from_slice(rest.as_bytes());
    }
    String::from_utf8_lossy(&named).into_owned()
}

fn disassembled(inst: Inst<'_>, word: Option<u16>, names: &Names) -> MarkedLine {
    let mut printer = Printer { names, color: false, out: Vec::new() };
    if inst.result() != Id::NONE {
        printer.id(inst.result());
        printer.text(" = ");
    }
    printer.operation(inst);
    let line = String::from_utf8_lossy(&printer.out);
    MarkedLine::new(&line, word.and_then(|word| token_of_word(inst, &line, word)).unwrap_or(0..line.len()))
}

struct Assembly<'a> {
    source: &'a str,
    assembled: &'a Assembled,
    lines: Lines<'a>,
}

impl<'a> Assembly<'a> {
    fn new((source, assembled): (&'a str, &'a Assembled)) -> Self {
        Self { source, assembled, lines: Lines::new(source) }
    }

    fn bytes_of(&self, inst: Inst<'_>, word: Option<u16>) -> Option<Range<usize>> {
        let statement = self.assembled.source_of_word(inst.word_offset())?;
        let text = self.source.get(statement.clone())?;
        let token = word.and_then(|word| token_of_word(inst, text, word)).unwrap_or(0..text.len());
        Some(statement.start + token.start..statement.start + token.end)
    }

    /// Shows each label of `diagnostic` on the bytes of the source that `find` gives for its place.
    fn show(&self, diagnostic: &mut Details, find: impl Fn(Place) -> Option<Range<usize>>) {
        let mut location = None;
        let lines = labels(diagnostic).filter_map(|(label, is_primary)| {
            let (start, line) = self.lines.excerpt(find(label.place)?, &label.text, is_primary);
            location = is_primary.then_some(start).or(location.take());
            Some((line.first_line?, line))
        });
        let excerpts = joined(lines);
        diagnostic.excerpts.extend(excerpts);
        diagnostic.location = location;
    }
}

/// The part of `text`, which is `inst` as assembly, that stands for its `word`th word.
fn token_of_word(inst: Inst<'_>, text: &str, word: u16) -> Option<Range<usize>> {
    let info = inst.op().info();
    let prefix = 1 + usize::from(info.has_type()) + usize::from(info.has_result());
    // The text is `%result = OpName %type operands...`, and the words are the opcode, the type, the result, the operands.
    let opcode = if info.has_result() { 2 } else { 0 };
    let first_operand = opcode + 1 + usize::from(info.has_type());
    let index = match usize::from(word).checked_sub(prefix) {
        Some(position) => first_operand + inst.kinds().get(..=position)?.iter().flatten().count().checked_sub(1)?,
        None if word == 0 => opcode,
        None if word == 1 && info.has_type() => opcode + 1,
        None => 0,
    };
    // Raw words need not be one token to an operand.
    let is_regular = Lexer::new(text).count() == first_operand + inst.operands().count();
    Lexer::new(text).nth(index).filter(|_| is_regular).map(|token| token.range())
}
