//! A decoded module.

use std::borrow::Cow;
use std::ops::Range;

use spirea_diagnostic::{Diagnostic, codes};

use crate::grammar::{ExtSet, Op, OperandKind};
use crate::{Id, IdMap, Inst, Tolerance, Version, decode, mistaken};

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
    /// The first of its words from which on none is an id.
    pub after_last_id: u16,
}

impl Entry {
    /// Where in the module one of its words is.
    #[inline(always)]
    pub(crate) fn word(&self, number: u16) -> usize {
        self.offset as usize + usize::from(number)
    }

    /// Its result type, or [`Id::NONE`]. Keeping that here too would add a quarter to the largest table of all.
    #[inline(always)]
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
    /// Reads a module in either byte order. Aligned bytes in this machine's order are borrowed, not copied.
    pub fn from_bytes(bytes: &'w [u8]) -> Result<Self, Diagnostic> {
        Self::from_bytes_tolerating(bytes, Tolerance::Strict)
    }

    /// Reads a module that is only to be shown, and so need not follow the grammar in full.
    pub fn from_bytes_tolerating(bytes: &'w [u8], tolerance: Tolerance) -> Result<Self, Diagnostic> {
        let (chunks, rest) = bytes.as_chunks();
        if !rest.is_empty() {
            check_magic(bytes)?;
            return Err(mistaken::not_whole_words(bytes));
        }
        let words = match bytemuck::try_cast_slice(bytes) {
            Ok(words) => Cow::Borrowed(words),
            Err(_) => Cow::Owned(chunks.iter().map(|&word| u32::from_ne_bytes(word)).collect()),
        };
        decode::decode(native_words(words)?, tolerance).map_err(|error| mistaken::with_cause(bytes, error))
    }

    /// Reads a module in either byte order.
    pub fn from_words(words: impl Into<Cow<'w, [u32]>>) -> Result<Self, Diagnostic> {
        decode::decode(native_words(words.into())?, Tolerance::Strict)
    }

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
    #[inline(always)]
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

fn check_magic(bytes: &[u8]) -> Result<(), Diagnostic> {
    let has_magic = bytes.starts_with(&MAGIC.to_le_bytes()) || bytes.starts_with(&MAGIC.to_be_bytes());
    if has_magic { Ok(()) } else { Err(mistaken::not_a_module(bytes)) }
}

/// Checks the header, and swaps the bytes of a module from a machine of the other order.
pub(crate) fn native_words(mut words: Cow<'_, [u32]>) -> Result<Cow<'_, [u32]>, Diagnostic> {
    check_magic(bytemuck::cast_slice(&words))?;
    if words[0] != MAGIC {
        words.to_mut().iter_mut().for_each(|word| *word = word.swap_bytes());
    }
    let message = if words.len() < Header::WORDS {
        format!("the module is cut off after {} of its header's {} words", words.len(), Header::WORDS)
    } else if u32::try_from(words.len()).is_err() {
        "the module has more than four billion words".to_owned()
    } else if !Version::ALL.contains(&Version(words[1])) {
        format!("the version word is {:#010x}, which is none of SPIR-V 1.0 to 1.6", words[1])
    } else {
        return Ok(words);
    };
    Err(Diagnostic::invalid(HEADER, message))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `%1 = OpTypeInt 32 0` and `OpName %1 "ab"`.
    const WORDS: [u32; 12] = [MAGIC, 0x1_0300, 0, 2, 0, 4 << 16 | 21, 1, 32, 0, 3 << 16 | 5, 1, 0x6261];

    #[test]
    fn aligned_bytes_are_borrowed() {
        let module = Module::from_bytes(bytemuck::cast_slice(&WORDS)).unwrap();
        assert!(matches!(module.words, Cow::Borrowed(_)));
    }

    #[test]
    fn any_byte_order_and_alignment_reads_alike() {
        for to_bytes in [u32::to_le_bytes, u32::to_be_bytes] {
            for padding in 0..4 {
                let bytes: Vec<u8> = vec![0; padding].into_iter().chain(WORDS.into_iter().flat_map(to_bytes)).collect();
                let module = Module::from_bytes(&bytes[padding..]).unwrap();
                assert_eq!(module.words(), WORDS);
                assert_eq!(module.inst(1).string(1), "ab");
            }
        }
    }

    #[test]
    fn a_cut_off_module_is_an_error_wherever_it_ends() {
        let bytes: &[u8] = bytemuck::cast_slice(&WORDS);
        let readable: Vec<_> = (0..bytes.len()).filter(|&end| Module::from_bytes(&bytes[..end]).is_ok()).collect();
        assert_eq!(readable, [20, 36]);
    }

    #[test]
    fn a_huge_bound_allocates_nothing() {
        let module = Module::from_words(vec![MAGIC, 0x1_0000, 0, u32::MAX, 0]).unwrap();
        assert!(module.id_map::<u8>().dense_ids() <= Header::WORDS);
    }
}
