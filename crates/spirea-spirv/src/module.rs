//! A decoded module.

use std::borrow::Cow;
use std::ops::Range;

use spirea_diagnostic::codes;

use crate::grammar::{ExtSet, Op, OperandKind};
use crate::{Id, IdMap, Inst, Version};

codes! {
    /// The input is not a SPIR-V module.
    ///
    /// A module is a whole number of 32-bit words, in either byte order. It starts with a header of five words, of
    /// which the first is the magic number `0x07230203` and the second a version from 1.0 to 1.6.
    HEADER = "header";
}

/// The first word of every module.
pub const MAGIC: u32 = 0x0723_0203;

/// The words of a module between the magic number and the first instruction.
#[derive(Clone, Copy, Debug)]
pub struct Header {
    pub version: Version,
    pub generator: u32,
    pub bound: u32,
    pub schema: u32,
}

impl Header {
    pub const WORDS: usize = 5;
}

/// Where an instruction is, and what every pass asks of it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    pub offset: u32,
    pub result: Id,
    pub op: Op,
    /// The words before the first operand: the opcode's, the result type and the result.
    pub prefix: u8,
    /// See [`Inst::is_basic`].
    pub is_basic: bool,
    pub length: u16,
    pub id_words: IdWords,
}

/// Which words of an instruction are ids: a bit for each of the first few.
#[derive(Clone, Copy, Debug)]
pub(crate) struct IdWords(u16);

impl IdWords {
    pub(crate) const NONE: Self = Self(0);
    /// How many words have a bit.
    pub(crate) const LISTED: usize = u16::BITS as usize;
    /// The opcode's word is no id, so its bit says whether there are any past those listed.
    const HAS_LATER: u16 = 1;

    #[inline]
    pub(crate) const fn with(self, word: usize) -> Self {
        Self(self.0 | if word < Self::LISTED { 1 << word } else { Self::HAS_LATER })
    }

    /// Only those up to `last`, which must be listed.
    #[inline]
    pub(crate) fn up_to(self, last: u8) -> Self {
        Self(self.0 & ((2 << last) - 1))
    }

    /// The bits of the listed words, with that of `first` as the lowest.
    #[inline]
    pub(crate) fn bits_from(self, first: u8) -> u32 {
        u32::from(self.0) >> first
    }

    #[inline]
    pub(crate) fn has_later(self) -> bool {
        self.0 & Self::HAS_LATER != 0
    }
}

impl Entry {
    /// Where in the module one of its words is.
    #[inline]
    pub(crate) fn word(&self, number: u16) -> usize {
        self.offset as usize + usize::from(number)
    }

    /// Its result type, or [`Id::NONE`]. Keeping that here too would add a quarter to the largest table of all.
    #[inline]
    pub(crate) fn type_in(&self, words: &[u32]) -> Id {
        if self.prefix == 3 { Id(words.get(self.word(1)).copied().unwrap_or(0)) } else { Id::NONE }
    }
}

/// What defines an id.
#[derive(Clone, Copy, Debug)]
pub struct Definition {
    /// The instruction's index. Where there is none, this is past every instruction.
    pub index: u32,
    /// Its result type, or [`Id::NONE`].
    pub ty: Id,
    /// Its opcode, or `Op::Nop`.
    pub op: Op,
    pub(crate) imports: Option<ExtSet>,
}

impl Definition {
    #[inline]
    pub fn exists(self) -> bool {
        self.op != Op::Nop
    }
}

impl Default for Definition {
    fn default() -> Self {
        Self { index: u32::MAX, ty: Id::NONE, op: Op::Nop, imports: None }
    }
}

/// A module whose instructions all have the operands that the grammar gives them. It may break any other rule.
#[derive(Clone, Debug)]
pub struct Module<'w> {
    pub(crate) words: Cow<'w, [u32]>,
    /// For each word after an opcode's, the kind of the operand that starts there. Later stages read this and never the grammar.
    pub(crate) kinds: Vec<Option<OperandKind>>,
    pub(crate) entries: Vec<Entry>,
    pub(crate) definitions: IdMap<Definition>,
}

impl<'w> Module<'w> {
    pub fn into_owned(self) -> Module<'static> {
        let Self { words, kinds, entries, definitions } = self;
        Module { words: Cow::Owned(words.into_owned()), kinds, entries, definitions }
    }

    /// The whole module, in this machine's byte order.
    pub fn words(&self) -> &[u32] {
        &self.words
    }

    #[inline]
    pub fn header(&self) -> Header {
        let word = |index: usize| self.words[index];
        Header { version: Version(word(1)), generator: word(2), bound: word(3), schema: word(4) }
    }

    #[inline]
    pub fn version(&self) -> Version {
        Version(self.words[1])
    }

    #[inline]
    pub fn instruction_count(&self) -> u32 {
        self.entries.len() as u32
    }

    /// The instruction with this index, which must be below [`Self::instruction_count`].
    #[inline]
    pub fn inst(&self, index: u32) -> Inst<'_> {
        Inst::new(self, index, &self.entries[index as usize])
    }

    #[inline]
    pub fn instructions(&self) -> impl DoubleEndedIterator<Item = Inst<'_>> + Clone {
        self.range(0..self.instruction_count())
    }

    /// The opcode of each instruction.
    #[inline]
    pub fn ops(&self) -> impl Iterator<Item = Op> + Clone {
        self.entries.iter().map(|entry| entry.op)
    }

    #[inline]
    pub fn range(&self, indices: Range<u32>) -> impl DoubleEndedIterator<Item = Inst<'_>> + Clone {
        let entries = &self.entries[indices.start as usize..indices.end as usize];
        indices.zip(entries).map(|(index, entry)| Inst::new(self, index, entry))
    }

    #[inline]
    pub fn definition(&self, id: Id) -> Definition {
        self.definitions[id]
    }

    /// The opcode of the instruction with this index.
    #[inline]
    pub fn op_at(&self, index: u32) -> Op {
        self.entries[index as usize].op
    }

    /// The index of the instruction that defines `id`.
    #[inline]
    pub fn def_index(&self, id: Id) -> Option<u32> {
        Some(self.definitions[id]).filter(|it| it.exists()).map(|it| it.index)
    }

    /// The instruction that defines `id`.
    #[inline]
    pub fn def(&self, id: Id) -> Option<Inst<'_>> {
        let index = self.definitions[id].index;
        Some(Inst::new(self, index, self.entries.get(index as usize)?))
    }

    /// The opcode that defines `id`, or `Op::Nop`.
    #[inline]
    pub fn op_of(&self, id: Id) -> Op {
        self.definitions[id].op
    }

    /// The result type of the instruction that defines `id`, or [`Id::NONE`].
    #[inline]
    pub fn type_id_of(&self, id: Id) -> Id {
        self.definitions[id].ty
    }

    /// The set that `id` imports.
    #[inline]
    pub fn ext_set(&self, id: Id) -> Option<ExtSet> {
        self.definitions[id].imports
    }

    /// An empty table of the right size for this module's ids.
    pub fn id_map<T: Clone + Default>(&self) -> IdMap<T> {
        IdMap::new(self.definitions.dense_ids())
    }

    /// The same for a table of few ids. In a large module, its array ends with the `highest` of them.
    pub(crate) fn short_id_map<T: Clone + Default>(&self, highest: impl FnOnce() -> Option<Id>) -> IdMap<T> {
        const MANY: usize = 1 << 14;
        let all = self.definitions.dense_ids();
        IdMap::new(if all < MANY { all } else { highest().map_or(0, |id| (id.0 as usize).min(all - 1) + 1) })
    }
}
