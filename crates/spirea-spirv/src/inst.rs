//! A view of one instruction.

use std::borrow::Cow;
use std::fmt;
use std::hint::cold_path;

use spirea_diagnostic::Place;

use crate::grammar::{ExtSet, FromWord, InstructionInfo, Op, OperandKind};
use crate::module::{Entry, IdWords};
use crate::{Id, Module};

/// One instruction of a [`Module`].
///
/// A *position* counts words from the first one after the result type and the result, so in `OpIAdd` the two values
/// are at 0 and 1. A position past the end reads as 0.
#[derive(Clone, Copy)]
pub struct Inst<'m> {
    module: &'m Module<'m>,
    args: &'m [u32],
    entry: &'m Entry,
    index: u32,
    /// These two are the entry's, except in an [`Self::operation`].
    op: Op,
    prefix: u8,
}

/// One operand of an [`Inst`]. Each half of a pair is an operand of its own.
#[derive(Clone, Copy, Debug)]
pub struct Operand<'m> {
    pub kind: OperandKind,
    pub position: usize,
    /// More than one only for a string or a wide number.
    pub words: &'m [u32],
}

impl<'m> Inst<'m> {
    /// Nothing here can panic, so a caller that only looks at the opcode or the results pays for nothing else.
    #[inline]
    pub(crate) fn new(module: &'m Module<'m>, index: u32, entry: &'m Entry) -> Self {
        let Entry { op, prefix, .. } = *entry;
        let start = entry.word(prefix.into());
        let end = start + usize::from(entry.length.wrapping_sub(prefix.into()));
        let args = module.words.get(start..end).unwrap_or_else(|| {
            cold_path();
            &[]
        });
        Self { module, args, entry, index, op, prefix }
    }

    #[inline]
    pub fn module(self) -> &'m Module<'m> {
        self.module
    }

    /// Its number in the module, counted from 0.
    #[inline]
    pub fn index(self) -> u32 {
        self.index
    }

    /// Where its first word is in the module.
    pub fn word_offset(self) -> usize {
        self.entry.offset as usize
    }

    #[inline]
    pub fn op(self) -> Op {
        self.op
    }

    /// Whether its opcode and its enumerants need nothing but the `Shader` capability, in any version of SPIR-V.
    #[inline]
    pub fn is_basic(self) -> bool {
        self.entry.is_basic
    }

    /// Its result, or [`Id::NONE`].
    #[inline]
    pub fn result(self) -> Id {
        self.entry.result
    }

    /// Its result type, or [`Id::NONE`].
    #[inline]
    pub fn type_id(self) -> Id {
        self.entry.type_in(&self.module.words)
    }

    /// The words after the result type and the result.
    #[inline]
    pub fn args(self) -> &'m [u32] {
        self.args
    }

    /// `N` words from the first of [`Self::args`] on, to copy with no loop. Those past its end mean nothing.
    #[inline]
    pub fn window<const N: usize>(self) -> Option<&'m [u32; N]> {
        self.module.words.get(self.entry.word(self.prefix.into())..)?.first_chunk()
    }

    #[inline]
    pub fn has(self, position: usize) -> bool {
        position < self.args.len()
    }

    #[inline]
    pub fn word(self, position: usize) -> u32 {
        self.args.get(position).copied().unwrap_or(0)
    }

    #[inline]
    pub fn id(self, position: usize) -> Id {
        Id(self.word(position))
    }

    /// The enumerant or mask at `position`, if the instruction is that long.
    #[inline]
    pub fn get<T: FromWord>(self, position: usize) -> Option<T> {
        T::decode(*self.args.get(position)?)
    }

    /// The words from `position` on.
    #[inline]
    pub fn words_from(self, position: usize) -> &'m [u32] {
        self.args.get(position..).unwrap_or_default()
    }

    /// The words from `position` on, each taken as an id.
    #[inline]
    pub fn ids_from(self, position: usize) -> impl DoubleEndedIterator<Item = Id> + ExactSizeIterator + Clone + 'm {
        self.words_from(position).iter().map(|&word| Id(word))
    }

    /// The bytes of the string that starts at `position`.
    #[inline]
    pub fn bytes(self, position: usize) -> Cow<'m, [u8]> {
        literal_string(self.words_from(position))
    }

    /// Like [`Self::bytes`], for a string that is the last operand. Only its last word needs a search.
    #[inline]
    pub fn last_bytes(self, position: usize) -> Cow<'m, [u8]> {
        let words = self.words_from(position);
        match words.last() {
            Some(&last) if cfg!(target_endian = "little") => {
                let padding = 4 - zero_bytes(last).trailing_zeros() as usize / 8;
                let bytes: &[u8] = bytemuck::cast_slice(words);
                Cow::Borrowed(&bytes[..bytes.len() - padding])
            }
            _ => literal_string(words),
        }
    }

    /// The string that starts at `position`, with U+FFFD for what is not UTF-8.
    pub fn string(self, position: usize) -> Cow<'m, str> {
        match self.bytes(position) {
            Cow::Borrowed(bytes) => {
                str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed)
            }
            Cow::Owned(bytes) => Cow::Owned(String::from_utf8_lossy(&bytes).into_owned()),
        }
    }

    /// The position after the string that starts at `position`.
    pub fn after_string(self, position: usize) -> usize {
        position + self.bytes(position).len() / 4 + 1
    }

    /// For each of [`Self::args`], the kind of the operand that starts there.
    #[inline]
    pub fn kinds(self) -> &'m [Option<OperandKind>] {
        self.module
            .kinds
            .get(self.entry.word(self.prefix.into())..self.entry.word(self.entry.length))
            .unwrap_or_default()
    }

    /// The operands after the result type and the result.
    pub fn operands(self) -> impl Iterator<Item = Operand<'m>> + Clone {
        let kinds = self.kinds();
        kinds.iter().enumerate().filter_map(move |(position, &kind)| {
            let kind = kind?;
            let more = kinds[position + 1..].iter().take_while(|next| next.is_none()).count();
            Some(Operand { kind, position, words: &self.args[position..=position + more] })
        })
    }

    /// The operands that are ids, with their positions. The result type is not one of them.
    #[inline]
    pub fn id_operands(self) -> impl Iterator<Item = (usize, Id)> + Clone + 'm {
        let Self { module, entry, args, prefix, .. } = self;
        let mut listed = entry.id_words.bits_from(prefix);
        let mut later_word = entry.id_words.has_later().then_some(IdWords::LISTED);
        std::iter::from_fn(move || {
            let position = if listed != 0 {
                let lowest = listed.trailing_zeros() as usize;
                listed &= listed - 1;
                lowest
            } else {
                let first = later_word?;
                cold_path();
                let word = next_id_word(module, entry, first)?;
                later_word = Some(word + 1);
                word - usize::from(prefix)
            };
            Some((position, Id(*args.get(position)?)))
        })
    }

    /// The set and the opcode of an extended instruction. Its own operands start at position 2.
    #[inline]
    pub fn extended(self) -> Option<(ExtSet, u32)> {
        let is_extended = matches!(self.op(), Op::ExtInst | Op::ExtInstWithForwardRefsKHR);
        is_extended.then(|| Some((self.module.ext_set(self.id(0))?, self.word(1))))?
    }

    /// The grammar of an extended instruction.
    pub fn extended_info(self) -> Option<InstructionInfo> {
        self.extended().and_then(|(set, opcode)| set.instruction(opcode))
    }

    /// Its name; for an extended instruction, the one that its set gives it.
    pub fn name(self) -> &'static str {
        self.extended_info().unwrap_or(self.op().info()).name()
    }

    /// An `OpSpecConstantOp` as the instruction that it names, with that one's positions. Any other is itself.
    #[inline]
    pub fn operation(self) -> Self {
        match (self.op() == Op::SpecConstantOp).then(|| Op::from_word(self.word(0))).flatten() {
            Some(op) => Self { op, prefix: self.prefix + 1, args: self.words_from(1), ..self },
            None => self,
        }
    }

    pub fn previous(self) -> Option<Self> {
        self.index.checked_sub(1).map(|index| self.module.inst(index))
    }

    pub fn next(self) -> Option<Self> {
        (self.index + 1 < self.module.instruction_count()).then(|| self.module.inst(self.index + 1))
    }

    #[inline]
    pub fn place_of(self, position: usize) -> Place {
        let word = self.has(position).then(|| (position + usize::from(self.prefix)) as u16);
        Place { instruction: self.index, word }
    }

    pub fn place_of_type(self) -> Place {
        Place { instruction: self.index, word: (self.prefix > 2).then_some(1) }
    }

    pub fn place_of_result(self) -> Place {
        Place { instruction: self.index, word: (self.prefix > 1).then(|| self.result_word()) }
    }

    /// The opcode that [`Self::operation`] passes over counts in the prefix, but comes after the result.
    #[inline]
    fn result_word(self) -> u16 {
        u16::from(self.prefix.min(3)) - 1
    }
}

/// The first word of an instruction, from `first` on, that is an id operand.
#[cold]
fn next_id_word(module: &Module<'_>, entry: &Entry, first: usize) -> Option<usize> {
    use OperandKind::{IdMemorySemantics, IdRef, IdScope};
    let kinds = module.kinds.get(entry.word(0) + first..entry.word(entry.length))?;
    Some(first + kinds.iter().position(|kind| matches!(kind, Some(IdRef | IdScope | IdMemorySemantics)))?)
}

impl From<Inst<'_>> for Place {
    fn from(inst: Inst<'_>) -> Self {
        Self { instruction: inst.index, word: None }
    }
}

impl fmt::Debug for Inst<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{}: {} = {} {} {:?}", self.index, self.result(), self.op(), self.type_id(), self.args)
    }
}

/// The bits of a literal number, as far as 64 hold them.
#[inline]
pub fn literal_bits(words: &[u32]) -> u64 {
    let word = |index| words.get(index).copied().map_or(0, u64::from);
    word(1) << 32 | word(0)
}

/// The bytes of `words` before the first zero. Strings fill each word from its low byte up.
#[inline]
pub fn literal_string(words: &[u32]) -> Cow<'_, [u8]> {
    if cfg!(target_endian = "big") {
        return words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0).collect();
    }
    let bytes: &[u8] = bytemuck::cast_slice(words);
    let last = words.iter().position(|&word| has_zero_byte(word));
    Cow::Borrowed(last.map_or(bytes, |last| &bytes[..4 * last + zero_bytes(words[last]).trailing_zeros() as usize / 8]))
}

#[inline]
pub(crate) fn has_zero_byte(word: u32) -> bool {
    zero_bytes(word) != 0
}

/// The high bit of the lowest zero byte, and perhaps of some bytes above it.
#[inline]
fn zero_bytes(word: u32) -> u32 {
    word.wrapping_sub(0x0101_0101) & !word & 0x8080_8080
}
