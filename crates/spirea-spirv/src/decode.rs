//! The one pass that splits a module's words into instructions and operands.

use std::borrow::Cow;
use std::fmt::Display;

use spirea_diagnostic::{Code, Diagnostic, Place, codes};

use crate::grammar::{self, Category, Enumerant, ExtSet, Op, OperandInfo, OperandKind, Quantifier};
use crate::module::{Definition, Entry};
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
    /// The type of `OpConstant` must be an earlier integer or floating-point type, the selector of `OpSwitch` an earlier
    /// integer value, and the set of `OpExtInst` an earlier `OpExtInstImport`.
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

pub(crate) fn decode(words: Cow<'_, [u32]>, tolerance: Tolerance) -> Result<Module<'_>> {
    let mut decoder = Decoder {
        tolerance,
        words: &words,
        kinds: vec![None; words.len()],
        entries: Vec::with_capacity(words.len() / 4),
        definitions: IdMap::new(words.len().min(words[3] as usize)),
        imports: IdMap::new(IMPORT_IDS),
        op: Op::Nop,
        start: Header::WORDS,
        next: Header::WORDS,
        end: Header::WORDS,
    };
    while decoder.end < words.len() {
        if let Err(error) = decoder.instruction() {
            decoder.tolerate(error)?;
        }
    }
    let Decoder { kinds, entries, definitions, imports, .. } = decoder;
    Ok(Module { words, kinds, entries, definitions, imports })
}

/// Imports come first in a module, so their ids are nearly always below this.
const IMPORT_IDS: usize = 16;

struct Decoder<'w> {
    tolerance: Tolerance,
    words: &'w [u32],
    kinds: Vec<Option<OperandKind>>,
    entries: Vec<Entry>,
    definitions: IdMap<Definition>,
    imports: IdMap<Option<ExtSet>>,
    // The current instruction, its first word, the next word to read and the word after it.
    op: Op,
    start: usize,
    next: usize,
    end: usize,
}

impl Decoder<'_> {
    #[inline]
    fn instruction(&mut self) -> Result {
        self.start = self.end;
        self.next = self.start + 1;
        let (length, opcode) = ((self.words[self.start] >> 16) as usize, self.words[self.start] & 0xffff);
        self.end = self.start + length;
        self.op = Op::from_word(opcode).ok_or_else(|| self.unknown("an opcode", opcode))?;
        if length == 0 || self.end > self.words.len() {
            return Err(self.bad_length(length));
        }

        let info = self.op.info();
        let ty = if info.has_type { self.id(OperandKind::IdResultType)? } else { Id::NONE };
        let result = if info.has_result { self.id(OperandKind::IdResult)? } else { Id::NONE };
        let prefix = (self.next - self.start) as u8;
        self.operands(info.operands)?;
        if self.next < self.end {
            let (op, taken) = (self.op, self.next - self.start);
            return Err(
                self.error(WORD_COUNT, format_args!("`{op}` has {length} words, but its operands end after {taken}"))
            );
        }
        if info.has_result {
            self.define(result, ty)?;
        }
        self.entries.push(Entry { offset: self.start as u32, op: self.op, prefix });
        Ok(())
    }

    #[cold]
    fn tolerate(&mut self, error: Diagnostic) -> Result {
        let fits = self.start < self.end && self.end <= self.words.len();
        if self.tolerance < Tolerance::UnknownNumbers || error.code != UNKNOWN_NUMBER || !fits {
            return Err(error);
        }
        self.kinds[self.start..self.end].fill(None);
        self.entries.push(Entry { offset: self.start as u32, op: Op::Nop, prefix: 1 });
        Ok(())
    }

    #[inline]
    fn define(&mut self, id: Id, ty: Id) -> Result {
        let ordinal = self.entries.len() as u32 + 1;
        let earlier = std::mem::replace(&mut self.definitions[id], Definition { ordinal, ty }).ordinal;
        if earlier != 0 {
            return Err(self.defined_twice(id, earlier - 1));
        }
        if self.op == Op::ExtInstImport {
            let name = literal_string(&self.words[self.start + 2..self.end]);
            self.imports[id] = Some(ExtSet::from_import_name(&name).ok_or_else(|| {
                self.unknown("an extended instruction set", format_args!("\"{}\"", name.escape_ascii()))
            })?);
        }
        Ok(())
    }

    fn operands(&mut self, operands: &[OperandInfo]) -> Result {
        for operand in operands {
            match operand.quantifier {
                Quantifier::One if operand.kind == OperandKind::IdRef => _ = self.id(OperandKind::IdRef)?,
                Quantifier::One => self.operand(operand.kind)?,
                Quantifier::Optional if self.next < self.end => self.operand(operand.kind)?,
                Quantifier::Optional => {}
                Quantifier::Any => {
                    while self.next < self.end {
                        self.operand(operand.kind)?;
                    }
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn operand(&mut self, kind: OperandKind) -> Result {
        match kind {
            OperandKind::IdRef | OperandKind::IdScope | OperandKind::IdMemorySemantics => self.id(kind).map(drop),
            OperandKind::LiteralInteger => self.take(kind, 1).map(drop),
            _ => self.complex_operand(kind),
        }
    }

    fn complex_operand(&mut self, kind: OperandKind) -> Result {
        use OperandKind::*;
        match kind {
            LiteralString => {
                let has_zero = |word: &u32| word.wrapping_sub(0x0101_0101) & !word & 0x8080_8080 != 0;
                let rest = &self.words[self.next..self.end];
                self.take(kind, rest.iter().position(has_zero).unwrap_or(rest.len()) + 1).map(drop)
            }
            LiteralContextDependentNumber => {
                let ty = Id(self.words[self.start + 1]);
                let length = self.number_length(ty, &[Op::TypeInt, Op::TypeFloat]);
                self.take(kind, length.ok_or_else(|| self.needs(ty, "an integer or floating-point type"))?).map(drop)
            }
            PairLiteralIntegerIdRef => {
                let selector = Id(self.words[self.start + 1]);
                let length = self.number_length(self.definitions[selector].ty, &[Op::TypeInt]);
                let length = length.ok_or_else(|| self.needs(selector, "an integer value"))?;
                self.take(LiteralContextDependentNumber, length)?;
                self.operand(IdRef)
            }
            PairIdRefLiteralInteger => self.operand(IdRef).and_then(|()| self.operand(LiteralInteger)),
            PairIdRefIdRef if self.op == Op::Phi && self.tolerance == Tolerance::Strict => {
                self.operand(IdRef).and_then(|()| self.operand(IdRef))
            }
            PairIdRefIdRef => self.operand(IdRef),
            LiteralExtInstInteger => self.extended_instruction(),
            LiteralSpecConstantOpInteger => {
                let opcode = self.take(kind, 1)?;
                let op = Op::from_word(opcode).filter(|op| op.is_spec_constant_operation());
                let op = op.ok_or_else(|| self.unknown("an operation of `OpSpecConstantOp`", opcode))?;
                self.operands(op.info().operands)
            }
            _ => {
                let word = self.take(kind, 1)?;
                match kind.category() {
                    Category::ValueEnum => self.operands(self.enumerant(kind, word)?.parameters),
                    Category::BitEnum => {
                        grammar::bits(word).try_for_each(|bit| self.operands(self.enumerant(kind, bit)?.parameters))
                    }
                    _ => Ok(()),
                }
            }
        }
    }

    fn extended_instruction(&mut self) -> Result {
        let import = Id(self.words[self.next - 1]);
        let opcode = self.take(OperandKind::LiteralExtInstInteger, 1)?;
        let set = self.imports[import].ok_or_else(|| self.needs(import, "an imported instruction set"))?;
        // Operands past the set's own are left to `OpExtInst`, whose last operand is any number of ids.
        match set.instruction(opcode) {
            Some(info) => self.operands(info.operands)?,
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
        match self.take(kind, 1)? {
            0 => Err(self.error(RESULT_ID, format_args!("`{}` uses the id 0, but ids start at 1", self.op))),
            id => Ok(Id(id)),
        }
    }

    /// Marks an operand of `length` words and returns the first.
    #[inline]
    fn take(&mut self, kind: OperandKind, length: usize) -> Result<u32> {
        let first = self.next;
        self.next += length;
        if self.next > self.end {
            return Err(self.missing(kind));
        }
        self.kinds[first] = Some(kind);
        Ok(self.words[first])
    }

    /// How many words a literal of type `ty` takes, if one of `allowed` declares that type.
    fn number_length(&self, ty: Id, allowed: &[Op]) -> Option<usize> {
        let entry = self.entries.get(self.definitions[ty].ordinal.checked_sub(1)? as usize)?;
        allowed.contains(&entry.op).then(|| self.words[entry.offset as usize + 2].div_ceil(32).max(1) as usize)
    }

    #[inline]
    fn enumerant(&self, kind: OperandKind, value: u32) -> Result<&'static Enumerant> {
        kind.enumerant(value).ok_or_else(|| self.unknown(format_args!("a value of {}", kind.info().name), value))
    }

    #[cold]
    fn bad_length(&self, length: usize) -> Diagnostic {
        let (op, left) = (self.op, self.words.len() - self.start);
        match length {
            0 => self.error(WORD_COUNT, format_args!("`{op}` has a word count of 0")),
            _ => self.error(WORD_COUNT, format_args!("`{op}` has {length} words, but the module ends after {left}")),
        }
    }

    #[cold]
    fn defined_twice(&self, id: Id, first: u32) -> Diagnostic {
        self.error(RESULT_ID, format_args!("{id} is already the result of instruction {first}"))
            .related(Place { instruction: first, word: None }, "first defined here")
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
        Diagnostic::invalid(code, message)
            .at(Place { instruction: self.entries.len() as u32, word: None })
            .note(format_args!("the instruction starts at byte {:#x}", self.start * 4))
    }
}
