//! The one pass that splits a module's words into instructions and operands.

use std::borrow::Cow;
use std::fmt::Display;
use std::hint::select_unpredictable;

use spirea_diagnostic::{Code, Diagnostic, Place, codes};

use crate::grammar::{self, Category, ExtSet, Op, OperandInfo, OperandKind, Quantifier};
use crate::inst::has_zero_byte;
use crate::module::{Definition, Entry, IdWords};
use crate::outline::{Outline, WINDOW};
use crate::{Header, Id, IdMap, Module, literal_string};

codes! {
    /// An instruction has too few or too many words.
    ///
    /// The high half of an instruction's first word is its length. That must fit in the module and cover exactly the
    /// operands that the opcode takes. A string must end in a zero byte inside its instruction.
    WORD_COUNT = "word-count";
    /// An opcode, an enumerant or an extended instruction set is not in the SPIR-V grammar.
    ///
    /// Only a set whose name starts with `NonSemantic.` may be unknown.
    UNKNOWN_NUMBER = "unknown-number";
    /// An id is 0, or is the result of two instructions.
    RESULT_ID = "result-id";
    /// An operand that decides how later ones are read is of the wrong kind.
    ///
    /// The type of `OpConstant` must be an earlier integer or floating-point type, the selector of `OpSwitch` an
    /// earlier integer value, and the set of `OpExtInst` an earlier `OpExtInstImport`.
    OPERAND_CONTEXT = "operand-context";
}

type Result<T = ()> = std::result::Result<T, Diagnostic>;

/// How far a module may stray from the grammar and still be read. Each level takes what the one before it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tolerance {
    /// Not at all. The analyses rely on this.
    Strict,
    /// `OpPhi` may end in half a pair, which can still be shown.
    HalfPairs,
    /// An instruction with an unknown opcode or enumerant is kept as `Op::Nop`, with its words and no operands.
    UnknownNumbers,
}

/// A guess serves a module of ordinary size. For a large one, counting is worth the memory that it saves.
fn room_for_instructions(words: &[u32]) -> usize {
    const LARGE: usize = 1 << 20;
    if words.len() < LARGE {
        return words.len() / 3;
    }
    let next = |&start: &usize| Some(start + (words[start] as usize >> 16).max(1)).filter(|&next| next < words.len());
    std::iter::successors(Some(Header::WORDS), next).count()
}

pub(crate) fn decode(words: Cow<'_, [u32]>, tolerance: Tolerance) -> Result<Module<'_>> {
    let mut kinds = vec![None; words.len()];
    let mut entries = Vec::with_capacity(room_for_instructions(&words));
    let mut definitions = IdMap::<Definition>::new(words.len().min(words[3] as usize));
    let mut start = Header::WORDS;
    loop {
        start = add_usual_run(&words, start, &mut kinds, &mut entries, &mut definitions)?;
        if start >= words.len() {
            break;
        }
        let next = start + 1;
        let end = start + (words[start] >> 16) as usize;
        let decoder = Decoder {
            tolerance,
            words: &words,
            kinds: &mut kinds,
            entries: &entries,
            definitions: &definitions,
            op: Op::Nop,
            start,
            next,
            id_words: IdWords::NONE,
            end,
            is_basic: true,
        };
        let entry = decoder.by_the_grammar()?;
        start = add(entry, entry.type_in(&words), &mut entries, &mut definitions)?;
        if entry.op == Op::ExtInstImport {
            let name = literal_string(&words[entry.word(2)..entry.word(entry.length)]);
            definitions[entry.result].imports = ExtSet::from_import_name(&name);
        }
    }
    Ok(Module { words, kinds, entries, definitions })
}

/// Records the instructions from `start` on that have their usual form. Returns where they end.
#[inline(never)]
fn add_usual_run(
    words: &[u32],
    mut start: usize,
    kinds: &mut [Option<OperandKind>],
    entries: &mut Vec<Entry>,
    definitions: &mut IdMap<Definition>,
) -> Result<usize> {
    let kinds = &mut kinds[..words.len()];
    while let Some((entry, ty)) = at_a_glance(words, start, kinds)
        && (entry.op != Op::Constant || number_length(words, entries, definitions[ty], NUMBER_TYPES) == Some(1))
    {
        start = add(entry, ty, entries, definitions)?;
    }
    Ok(start)
}

/// Records an instruction and what it defines. Returns where the next one starts.
#[inline]
fn add(entry: Entry, ty: Id, entries: &mut Vec<Entry>, definitions: &mut IdMap<Definition>) -> Result<usize> {
    let (Entry { op, result, .. }, index) = (entry, entries.len() as u32);
    entries.push(entry);
    if result != Id::NONE {
        let definition = Definition { index, ty, op, imports: None };
        let earlier = std::mem::replace(&mut definitions[result], definition);
        if earlier.exists() {
            return Err(defined_twice(result, [earlier.index, index], entry.word(0)));
        }
    }
    Ok(entry.word(entry.length))
}

/// Reads the instruction at `start`, with its result type, if it has its usual form.
#[inline]
fn at_a_glance(words: &[u32], start: usize, kinds: &mut [Option<OperandKind>]) -> Option<(Entry, Id)> {
    let [first, window @ ..] = words.get(start..)?.first_chunk::<{ 1 + WINDOW }>()?;
    let length = (first >> 16) as u16;
    let outline @ &Outline { op, prefix, .. } = Outline::of(*first as u16)?;
    let id_words = outline.id_words.up_to(outline.fit(&words[start + 1..], usize::from(length).wrapping_sub(1))?);
    // What this writes past the instruction, the next one overwrites. A long string's other words are still `None`.
    kinds.get_mut(start + 1..start + 1 + WINDOW)?.copy_from_slice(&outline.kinds);
    let result = Id(select_unpredictable(prefix == 1, 0, window[usize::from(prefix == 3)]));
    let ty = Id(select_unpredictable(prefix == 3, window[0], 0));
    Some((Entry { offset: start as u32, result, op, prefix, is_basic: true, length, id_words }, ty))
}

const NUMBER_TYPES: &[Op] = &[Op::TypeInt, Op::TypeFloat];

/// How many words a literal of type `ty` takes, if one of `allowed` declares that type.
#[inline]
fn number_length(words: &[u32], entries: &[Entry], ty: Definition, allowed: &[Op]) -> Option<usize> {
    let entry = entries.get(ty.index as usize)?;
    allowed.contains(&entry.op).then(|| words[entry.word(2)].div_ceil(32).max(1) as usize)
}

#[cold]
fn defined_twice(id: Id, [first, second]: [u32; 2], start: usize) -> Diagnostic {
    error_at(second, start, RESULT_ID, format_args!("{id} is already the result of instruction {first}"))
        .related(Place { instruction: first, word: None }, "first defined here")
}

fn error_at(instruction: u32, start: usize, code: &'static Code, message: impl Display) -> Diagnostic {
    Diagnostic::invalid(code, message)
        .at(Place { instruction, word: None })
        .note(format_args!("the instruction starts at byte {:#x}", start * 4))
}

/// Reads one instruction of any form.
struct Decoder<'w> {
    tolerance: Tolerance,
    words: &'w [u32],
    kinds: &'w mut [Option<OperandKind>],
    /// Those of the instructions before it.
    entries: &'w [Entry],
    definitions: &'w IdMap<Definition>,
    op: Op,
    start: usize,
    next: usize,
    id_words: IdWords,
    end: usize,
    is_basic: bool,
}

impl Decoder<'_> {
    #[inline(never)]
    fn by_the_grammar(mut self) -> Result<Entry> {
        self.instruction().or_else(|error| self.tolerate(error))
    }

    #[inline]
    fn instruction(&mut self) -> Result<Entry> {
        let start = self.start;
        let opcode = self.words[self.start] & 0xffff;
        self.op = Op::from_word(opcode).ok_or_else(|| self.unknown("an opcode", opcode))?;
        if self.end == start || self.end > self.words.len() {
            return Err(self.bad_length(self.end - start));
        }
        let op = self.op;
        let info = self.op.info();
        if info.has_type() {
            self.id(OperandKind::IdResultType)?;
        }
        let result = if info.has_result() { self.id(OperandKind::IdResult)? } else { Id::NONE };
        let prefix = (self.next - start) as u8;
        self.operands(info.operands())?;
        if self.next < self.end {
            return Err(self.too_long());
        }
        if op == Op::ExtInstImport {
            self.check_import()?;
        }
        let is_basic = self.is_basic && info.requires().are_basic();
        let length = (self.end - start) as u16;
        Ok(Entry { offset: start as u32, result, op, prefix, is_basic, length, id_words: self.id_words })
    }

    #[inline]
    fn string(&mut self) -> Result {
        let first = self.next;
        for (&word, kind) in self.words[first..self.end].iter().zip(&mut self.kinds[first..]) {
            *kind = None;
            self.next += 1;
            if has_zero_byte(word) {
                self.kinds[first] = Some(OperandKind::LiteralString);
                return Ok(());
            }
        }
        Err(self.missing(OperandKind::LiteralString))
    }

    #[cold]
    fn tolerate(&mut self, error: Diagnostic) -> Result<Entry> {
        let fits = self.start < self.end && self.end <= self.words.len();
        if self.tolerance < Tolerance::UnknownNumbers || error.code != UNKNOWN_NUMBER || !fits {
            return Err(error);
        }
        self.kinds[self.start..self.end].fill(None);
        let offset = self.start as u32;
        let length = (self.end - self.start) as u16;
        Ok(Entry { offset, result: Id::NONE, op: Op::Nop, prefix: 1, is_basic: false, length, id_words: IdWords::NONE })
    }

    fn check_import(&self) -> Result {
        let name = literal_string(&self.words[self.start + 2..self.end]);
        let unknown = || self.unknown("an extended instruction set", format_args!("\"{}\"", name.escape_ascii()));
        ExtSet::from_import_name(&name).map(drop).ok_or_else(unknown)
    }

    #[inline]
    fn operands(&mut self, operands: &[OperandInfo]) -> Result {
        for operand in operands {
            if operand.quantifier == Quantifier::Any
                && operand.kind == OperandKind::IdRef
                && self.next + WINDOW < self.end
            {
                self.remaining_ids()?;
            }
            let mut is_due = operand.quantifier == Quantifier::One || self.next < self.end;
            while is_due {
                self.operand(operand.kind)?;
                is_due = operand.quantifier == Quantifier::Any && self.next < self.end;
            }
        }
        Ok(())
    }

    fn remaining_ids(&mut self) -> Result {
        let rest = self.next..self.end;
        if self.words[rest.clone()].contains(&0) {
            return Err(self.zero_id());
        }
        self.kinds[rest.clone()].fill(Some(OperandKind::IdRef));
        self.id_words = rest.take(IdWords::LISTED + 1).fold(self.id_words, |ids, word| ids.with(word - self.start));
        self.next = self.end;
        Ok(())
    }

    #[inline]
    fn operand(&mut self, kind: OperandKind) -> Result {
        match kind {
            OperandKind::IdRef | OperandKind::IdScope | OperandKind::IdMemorySemantics => self.id(kind).map(drop),
            OperandKind::LiteralInteger => self.word(kind).map(drop),
            OperandKind::LiteralString => self.string(),
            _ if kind.category() == Category::ValueEnum => self.word(kind).and_then(|word| self.enumerant(kind, word)),
            _ => self.complex_operand(kind),
        }
    }

    /// The operands that another one brings along.
    fn parameters(&mut self, parameters: &[OperandInfo]) -> Result {
        self.operands(parameters)
    }

    fn complex_operand(&mut self, kind: OperandKind) -> Result {
        use OperandKind::*;
        match kind {
            LiteralContextDependentNumber => {
                let ty = Id(self.words[self.start + 1]);
                let length = number_length(self.words, self.entries, self.definitions[ty], NUMBER_TYPES);
                self.literal(kind, length.ok_or_else(|| self.needs(ty, "an integer or floating-point type"))?)
            }
            PairLiteralIntegerIdRef => {
                let selector = Id(self.words[self.start + 1]);
                let ty = self.definitions[self.definitions[selector].ty];
                let length = number_length(self.words, self.entries, ty, &[Op::TypeInt]);
                let length = length.ok_or_else(|| self.needs(selector, "an integer value"))?;
                self.literal(LiteralContextDependentNumber, length)?;
                self.id(IdRef).map(drop)
            }
            PairIdRefLiteralInteger => self.id(IdRef).and_then(|_| self.word(LiteralInteger).map(drop)),
            PairIdRefIdRef if self.op == Op::Phi && self.tolerance == Tolerance::Strict => {
                self.id(IdRef).and_then(|_| self.id(IdRef).map(drop))
            }
            PairIdRefIdRef => self.id(IdRef).map(drop),
            LiteralExtInstInteger => self.extended_instruction(),
            LiteralSpecConstantOpInteger => {
                let opcode = self.word(kind)?;
                let op = Op::from_word(opcode).filter(|op| op.is_spec_constant_operation());
                let op = op.ok_or_else(|| self.unknown("an operation of `OpSpecConstantOp`", opcode))?;
                self.parameters(op.info().operands())
            }
            _ => {
                let word = self.word(kind)?;
                let mask = if kind.category() == Category::BitEnum { word } else { 0 };
                grammar::bits(mask).try_for_each(|bit| self.enumerant(kind, bit))
            }
        }
    }

    fn extended_instruction(&mut self) -> Result {
        let import = Id(self.words[self.next - 1]);
        let opcode = self.word(OperandKind::LiteralExtInstInteger)?;
        let set = self.definitions[import].imports.ok_or_else(|| self.needs(import, "an imported instruction set"))?;
        // Operands past the set's own are left to `OpExtInst`, whose last operand is any number of ids.
        match set.instruction(opcode) {
            Some(info) => self.parameters(info.operands())?,
            None if set.is_non_semantic() => {}
            None => return Err(self.unknown(format_args!("an instruction of {}", set.info().import_name), opcode)),
        }
        if self.next < self.end && !set.is_non_semantic() {
            return Err(self.error(WORD_COUNT, "the extended instruction has more operands than it takes"));
        }
        Ok(())
    }

    #[inline]
    fn id(&mut self, kind: OperandKind) -> Result<Id> {
        self.id_words = self.id_words.with(self.next - self.start);
        let id = Id(self.word(kind)?);
        if id == Id::NONE { Err(self.zero_id()) } else { Ok(id) }
    }

    /// Marks an operand of one word, and returns that.
    #[inline]
    fn word(&mut self, kind: OperandKind) -> Result<u32> {
        self.mark(Some(kind)).ok_or_else(|| self.missing(kind))
    }

    /// Marks the next word as the start of an operand or as part of one, unless the instruction has ended.
    #[inline]
    fn mark(&mut self, kind: Option<OperandKind>) -> Option<u32> {
        let position = Some(self.next).filter(|&next| next < self.end)?;
        self.next += 1;
        self.kinds[position] = kind;
        Some(self.words[position])
    }

    /// Marks an operand of `length` words.
    #[inline]
    fn literal(&mut self, kind: OperandKind, length: usize) -> Result {
        self.word(kind)?;
        (1..length).try_for_each(|_| self.mark(None).map(drop)).ok_or_else(|| self.missing(kind))
    }

    /// Reads the operands that an enumerant brings along.
    fn enumerant(&mut self, kind: OperandKind, value: u32) -> Result {
        let unknown = || self.unknown(format_args!("a value of {}", kind.info().name), value);
        let enumerant = kind.enumerant(value).ok_or_else(unknown)?;
        self.is_basic &= enumerant.requires().are_basic();
        if enumerant.operands().is_empty() { Ok(()) } else { self.parameters(enumerant.operands()) }
    }

    #[cold]
    fn bad_length(&self, length: usize) -> Diagnostic {
        let op = self.op;
        let left = self.words.len() - self.start;
        match length {
            0 => self.error(WORD_COUNT, format_args!("`{op}` has a word count of 0")),
            _ => self.error(WORD_COUNT, format_args!("`{op}` has {length} words, but the module ends after {left}")),
        }
    }

    #[cold]
    fn zero_id(&self) -> Diagnostic {
        self.error(RESULT_ID, format_args!("`{}` uses the id 0, but ids start at 1", self.op))
    }

    #[cold]
    fn too_long(&self) -> Diagnostic {
        let op = self.op;
        let length = self.end - self.start;
        let taken = self.next - self.start;
        self.error(WORD_COUNT, format_args!("`{op}` has {length} words, but its operands end after {taken}"))
    }

    #[cold]
    fn missing(&self, kind: OperandKind) -> Diagnostic {
        self.error(WORD_COUNT, format_args!("`{}` ends before its {} operand does", self.op, kind.info().name))
    }

    #[cold]
    fn unknown(&self, what: impl Display, value: impl Display) -> Diagnostic {
        self.error(UNKNOWN_NUMBER, format_args!("{value} is not {what}"))
    }

    #[cold]
    fn needs(&self, id: Id, what: &str) -> Diagnostic {
        self.error(OPERAND_CONTEXT, format_args!("`{}` needs {id} to be {what}, defined before it", self.op))
    }

    #[cold]
    fn error(&self, code: &'static Code, message: impl Display) -> Diagnostic {
        error_at(self.entries.len() as u32, self.start, code, message)
    }
}
