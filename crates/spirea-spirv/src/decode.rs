//! The one pass that splits a module's words into instructions and operands.

use std::borrow::Cow;
use std::fmt::Display;

use spirea_diagnostic::{Code, Diagnostic, Place, codes};

use crate::grammar::{self, Category, Enumerant, ExtSet, Op, OperandInfo, OperandKind, Quantifier};
use crate::module::{Definition, Entry};
use crate::{Header, Id, IdMap, Module, by_opcode, literal_string};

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

pub(crate) fn decode(words: Cow<'_, [u32]>, tolerance: Tolerance) -> Result<Module<'_>> {
    let mut decoder = Decoder {
        tolerance,
        words: &words,
        kinds: vec![Some(OperandKind::IdRef); words.len()],
        entries: Vec::with_capacity(words.len() / 3),
        definitions: IdMap::new(words.len().min(words[3] as usize)),
        op: Op::Nop,
        start: Header::WORDS,
        next: Header::WORDS,
        after_last_id: Header::WORDS,
        end: Header::WORDS,
    };
    while decoder.end < words.len() {
        if let Err(error) = decoder.instruction() {
            decoder.tolerate(error)?;
        }
    }
    let Decoder { kinds, entries, definitions, .. } = decoder;
    Ok(Module { words, kinds, entries, definitions })
}

/// The ids that an instruction starts with. For most instructions that is all there is to read.
#[derive(Clone, Copy)]
struct Head {
    /// As in [`Entry`].
    prefix: u8,
    /// How many operands after the result are sure to be ids.
    ids: u8,
    rest: Rest,
}

#[derive(Clone, Copy, PartialEq)]
enum Rest {
    Ids,
    Optional,
    Required,
}

static HEADS: [Head; Op::ALL.len()] = by_opcode!(head);

const fn head(op: Op) -> Head {
    let info = op.info();
    let mut operands = info.operands;
    while let [OperandInfo { kind: OperandKind::IdRef, quantifier: Quantifier::One, .. }, rest @ ..] = operands {
        operands = rest;
    }
    let rest = match operands {
        [OperandInfo { kind: OperandKind::IdRef, quantifier: Quantifier::Any, .. }] => Rest::Ids,
        [OperandInfo { quantifier: Quantifier::One, .. }, ..] => Rest::Required,
        _ => Rest::Optional,
    };
    let prefix = 1 + info.has_type as u8 + info.has_result as u8;
    Head { prefix, ids: (info.operands.len() - operands.len()) as u8, rest }
}

struct Decoder<'w> {
    tolerance: Tolerance,
    words: &'w [u32],
    /// Every word is taken for an id until it is read as something else.
    kinds: Vec<Option<OperandKind>>,
    entries: Vec<Entry>,
    definitions: IdMap<Definition>,
    // The current instruction, and places in it.
    op: Op,
    start: usize,
    next: usize,
    after_last_id: usize,
    end: usize,
}

impl Decoder<'_> {
    #[inline]
    fn instruction(&mut self) -> Result {
        let start = self.end;
        let (length, opcode) = ((self.words[start] >> 16) as usize, self.words[start] & 0xffff);
        (self.start, self.end) = (start, start + length);
        let op = Op::from_word(opcode).ok_or_else(|| self.unknown("an opcode", opcode))?;
        self.op = op;
        let body = self.words.get(start + 1..start + length).ok_or_else(|| self.bad_length(length))?;

        let Head { prefix, ids, rest } = HEADS[op as usize];
        let least = usize::from(prefix + ids - 1);
        let count = if rest == Rest::Ids { least.max(body.len()) } else { least };
        let head = body.get(..count).filter(|head| head.iter().all(|&id| id != 0));
        let (ty, result) = match (prefix, head.ok_or_else(|| self.bad_head(body))?) {
            (3, &[ty, result, ..]) => (Id(ty), Id(result)),
            (2, &[result, ..]) => (Id::NONE, Id(result)),
            _ => (Id::NONE, Id::NONE),
        };
        self.after_last_id = start + 1 + count;
        if count < body.len() || rest == Rest::Required {
            self.tail(&op.info().operands[ids.into()..])?;
        }
        if result != Id::NONE {
            self.define(result, ty)?;
        }
        let (length, after_last_id) = (length as u16, (self.after_last_id - start) as u16);
        self.entries.push(Entry { offset: start as u32, ty, result, op, prefix, length, after_last_id });
        Ok(())
    }

    /// Reads what follows the [`Head`].
    #[inline]
    fn tail(&mut self, operands: &[OperandInfo]) -> Result {
        self.next = self.after_last_id;
        self.operands(operands)?;
        if self.next < self.end { Err(self.too_long()) } else { Ok(()) }
    }

    #[cold]
    fn tolerate(&mut self, error: Diagnostic) -> Result {
        let fits = self.start < self.end && self.end <= self.words.len();
        if self.tolerance < Tolerance::UnknownNumbers || error.code != UNKNOWN_NUMBER || !fits {
            return Err(error);
        }
        self.kinds[self.start..self.end].fill(None);
        let (offset, length, none) = (self.start as u32, (self.end - self.start) as u16, Id::NONE);
        self.entries.push(Entry { offset, ty: none, result: none, op: Op::Nop, prefix: 1, length, after_last_id: 1 });
        Ok(())
    }

    #[inline]
    fn define(&mut self, id: Id, ty: Id) -> Result {
        let definition = Definition { index: self.entries.len() as u32, ty, op: self.op, imports: None };
        let earlier = std::mem::replace(&mut self.definitions[id], definition);
        if earlier.exists() {
            return Err(self.defined_twice(id, earlier.index));
        }
        if self.op == Op::ExtInstImport { self.import(id) } else { Ok(()) }
    }

    fn import(&mut self, id: Id) -> Result {
        let name = literal_string(&self.words[self.start + 2..self.end]);
        let unknown = || self.unknown("an extended instruction set", format_args!("\"{}\"", name.escape_ascii()));
        self.definitions[id].imports = Some(ExtSet::from_import_name(&name).ok_or_else(unknown)?);
        Ok(())
    }

    #[inline(always)]
    fn operands(&mut self, operands: &[OperandInfo]) -> Result {
        for operand in operands {
            let mut is_due = operand.quantifier == Quantifier::One || self.next < self.end;
            while is_due {
                self.operand(operand.kind)?;
                is_due = operand.quantifier == Quantifier::Any && self.next < self.end;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn operand(&mut self, kind: OperandKind) -> Result {
        match kind {
            OperandKind::IdRef | OperandKind::IdScope | OperandKind::IdMemorySemantics => self.id(kind),
            OperandKind::LiteralInteger => self.word(kind).map(drop),
            _ if kind.category() == Category::ValueEnum => {
                let word = self.word(kind)?;
                let parameters = self.enumerant(kind, word)?.parameters;
                if parameters.is_empty() { Ok(()) } else { self.parameters(parameters) }
            }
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
            LiteralString => {
                let has_zero = |word: &u32| word.wrapping_sub(0x0101_0101) & !word & 0x8080_8080 != 0;
                let rest = &self.words[self.next..self.end];
                self.literal(kind, rest.iter().position(has_zero).unwrap_or(rest.len()) + 1)
            }
            LiteralContextDependentNumber => {
                let ty = Id(self.words[self.start + 1]);
                let length = self.number_length(ty, &[Op::TypeInt, Op::TypeFloat]);
                self.literal(kind, length.ok_or_else(|| self.needs(ty, "an integer or floating-point type"))?)
            }
            PairLiteralIntegerIdRef => {
                let selector = Id(self.words[self.start + 1]);
                let length = self.number_length(self.definitions[selector].ty, &[Op::TypeInt]);
                let length = length.ok_or_else(|| self.needs(selector, "an integer value"))?;
                self.literal(LiteralContextDependentNumber, length)?;
                self.id(IdRef)
            }
            PairIdRefLiteralInteger => self.id(IdRef).and_then(|()| self.word(LiteralInteger).map(drop)),
            PairIdRefIdRef if self.op == Op::Phi && self.tolerance == Tolerance::Strict => {
                self.id(IdRef).and_then(|()| self.id(IdRef))
            }
            PairIdRefIdRef => self.id(IdRef),
            LiteralExtInstInteger => self.extended_instruction(),
            LiteralSpecConstantOpInteger => {
                let opcode = self.word(kind)?;
                let op = Op::from_word(opcode).filter(|op| op.is_spec_constant_operation());
                let op = op.ok_or_else(|| self.unknown("an operation of `OpSpecConstantOp`", opcode))?;
                self.parameters(op.info().operands)
            }
            _ => {
                let word = self.word(kind)?;
                let mask = if kind.category() == Category::BitEnum { word } else { 0 };
                grammar::bits(mask).try_for_each(|bit| self.parameters(self.enumerant(kind, bit)?.parameters))
            }
        }
    }

    fn extended_instruction(&mut self) -> Result {
        let import = Id(self.words[self.next - 1]);
        let opcode = self.word(OperandKind::LiteralExtInstInteger)?;
        let set = self.definitions[import].imports.ok_or_else(|| self.needs(import, "an imported instruction set"))?;
        // Operands past the set's own are left to `OpExtInst`, whose last operand is any number of ids.
        match set.instruction(opcode) {
            Some(info) => self.parameters(info.operands)?,
            None if set.is_non_semantic() => {}
            None => return Err(self.unknown(format_args!("an instruction of {}", set.info().import_name), opcode)),
        }
        if self.next < self.end && !set.is_non_semantic() {
            return Err(self.error(WORD_COUNT, "the extended instruction has more operands than it takes"));
        }
        Ok(())
    }

    #[inline]
    fn id(&mut self, kind: OperandKind) -> Result {
        if self.word(kind)? == 0 {
            return Err(self.zero_id());
        }
        self.after_last_id = self.next;
        Ok(())
    }

    /// Marks an operand of one word, and returns that.
    #[inline]
    fn word(&mut self, kind: OperandKind) -> Result<u32> {
        let position = self.next;
        if position >= self.end {
            return Err(self.missing(kind));
        }
        self.next += 1;
        self.kinds[position] = Some(kind);
        Ok(self.words[position])
    }

    /// Marks an operand of `length` words.
    #[inline]
    fn literal(&mut self, kind: OperandKind, length: usize) -> Result {
        let end = self.next + length;
        if end > self.end {
            return Err(self.missing(kind));
        }
        self.kinds[self.next] = Some(kind);
        self.kinds[self.next + 1..end].fill(None);
        self.next = end;
        Ok(())
    }

    /// How many words a literal of type `ty` takes, if one of `allowed` declares that type.
    fn number_length(&self, ty: Id, allowed: &[Op]) -> Option<usize> {
        let entry = self.entries.get(self.definitions[ty].index as usize)?;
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

    /// `body` is too short for the instruction's [`Head`], or has a zero there.
    #[cold]
    fn bad_head(&self, body: &[u32]) -> Diagnostic {
        match usize::from(HEADS[self.op as usize].prefix - 1).saturating_sub(body.len()) {
            _ if body.contains(&0) => self.zero_id(),
            0 => self.missing(OperandKind::IdRef),
            1 => self.missing(OperandKind::IdResult),
            _ => self.missing(OperandKind::IdResultType),
        }
    }

    #[cold]
    fn zero_id(&self) -> Diagnostic {
        self.error(RESULT_ID, format_args!("`{}` uses the id 0, but ids start at 1", self.op))
    }

    #[cold]
    fn too_long(&self) -> Diagnostic {
        let (op, length, taken) = (self.op, self.end - self.start, self.next - self.start);
        self.error(WORD_COUNT, format_args!("`{op}` has {length} words, but its operands end after {taken}"))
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
