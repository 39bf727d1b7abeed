//! One instruction.

use std::hash::{Hash, Hasher};

use smallvec::SmallVec;
use spirea_arena::few;
use spirea_spirv::grammar::{Class, FromWord, Op};
use spirea_spirv::{Id, by_opcode, literal_string};

/// One word after the result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Operand {
    Id(Id),
    Word(u32),
}

impl Operand {
    fn id(&self) -> Option<Id> {
        if let Self::Id(id) = *self { Some(id) } else { None }
    }
}

impl Hash for Operand {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let (Self::Id(Id(word)) | Self::Word(word)) = self;
        word.hash(state);
    }
}

impl From<Id> for Operand {
    fn from(id: Id) -> Self {
        Self::Id(id)
    }
}

impl From<u32> for Operand {
    fn from(word: u32) -> Self {
        Self::Word(word)
    }
}

/// Nearly every instruction has at most this many operands.
const FEW: usize = 5;

pub(crate) type Operands = SmallVec<[Operand; FEW]>;

#[inline(never)]
fn literals(words: &[u32]) -> Operands {
    words.iter().copied().map(Operand::Word).collect()
}

bitflags::bitflags! {
    /// A summary of the decorations that passes must respect.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub(crate) struct Marks: u16 {
        const RELAXED = 1 << 0;
        const NON_UNIFORM = 1 << 1;
        const NO_CONTRACTION = 1 << 2;
        /// Each access counts. A type or a variable has this, and the next four, if any part of it does.
        const VOLATILE = 1 << 3;
        const COHERENT = 1 << 4;
        const BLOCK = 1 << 5;
        const BUFFER_BLOCK = 1 << 6;
        const BUILT_IN = 1 << 7;
        const ALIASED = 1 << 8;
        const LINKED = 1 << 9;
        /// Any decoration that is not known to be harmless. A value that has one is left as it is.
        const SPECIAL = 1 << 10;
        /// A decoration has an id as a parameter.
        const NAMES_IDS = 1 << 11;
        /// This is no decoration: a function has been found to do nothing but give its result.
        const PURE = 1 << 12;

        const INHERITED = Self::VOLATILE.bits()
            | Self::COHERENT.bits()
            | Self::BLOCK.bits()
            | Self::BUFFER_BLOCK.bits()
            | Self::BUILT_IN.bits();
    }
}

/// A list of names and decorations in the module. Lists share their tails, and the default is the empty one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct NoteList(pub(super) u32);

/// One of the module's places in the source. The default is no place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct PlaceId(pub(super) u32);

/// It fills one line of the cache.
#[derive(Debug)]
#[repr(align(64))]
pub(crate) struct Inst {
    /// `Op::Nop` once it is removed or replaced.
    pub op: Op,
    pub marks: Marks,
    pub ty: Id,
    pub operands: Operands,
    pub place: PlaceId,
    pub(super) notes: NoteList,
}

impl Clone for Inst {
    fn clone(&self) -> Self {
        Self { operands: Operands::from_slice(&self.operands), ..*self }
    }
}

impl Inst {
    pub(crate) fn new(op: Op, ty: Id, operands: impl IntoIterator<Item = impl Into<Operand>>) -> Self {
        Self::with_operands(op, ty, few(operands.into_iter().map(Into::into)))
    }

    pub(crate) fn bare(op: Op, ty: Id) -> Self {
        Self::with_operands(op, ty, Operands::new())
    }

    pub(crate) fn with_operands(op: Op, ty: Id, operands: Operands) -> Self {
        Self { op, marks: Marks::empty(), ty, operands, place: PlaceId::default(), notes: NoteList::default() }
    }

    /// Every operand of `source` is taken for a literal.
    #[inline]
    pub(super) fn of_words(source: spirea_spirv::Inst<'_>, ty: Id) -> Self {
        let operands = match (source.args().len(), source.window()) {
            (count @ 0..=FEW, Some(window)) => Operands::from_buf_and_len(window.map(Operand::Word), count),
            _ => literals(source.args()),
        };
        Self::with_operands(source.op(), ty, operands)
    }

    /// The same instruction, at the place in the source that `other` has.
    pub(crate) fn beside(mut self, other: &Self) -> Self {
        self.place = other.place;
        self
    }

    /// Becomes another computation of the same result.
    pub(crate) fn rewrite(&mut self, op: Op, operands: impl IntoIterator<Item = impl Into<Operand>>) {
        self.op = op;
        self.operands = few(operands.into_iter().map(Into::into));
    }

    pub(crate) fn is_removed(&self) -> bool {
        self.op == Op::Nop
    }

    pub(crate) fn is_chain(&self) -> bool {
        matches!(self.op, Op::AccessChain | Op::InBoundsAccessChain)
    }

    /// Whether it plainly takes no pointer, so that a search for their uses can pass it by.
    pub(crate) fn is_arithmetic(&self) -> bool {
        static IS_ARITHMETIC: [bool; Op::ALL.len()] = by_opcode!(|op| {
            matches!(op.info().class(), Class::Arithmetic | Class::Bit | Class::RelationalAndLogical)
                && !matches!(op, Op::Select)
        });
        IS_ARITHMETIC[self.op as usize]
    }

    /// The operands, by a way that is laid out for few.
    #[inline]
    pub(crate) fn list(&self) -> &[Operand] {
        if self.operands.spilled() { self.long_list() } else { &self.operands }
    }

    #[cold]
    #[inline(never)]
    fn long_list(&self) -> &[Operand] {
        &self.operands
    }

    /// The operand at `index`, or [`Id::NONE`] if that is not an id.
    pub(crate) fn id(&self, index: usize) -> Id {
        match self.list().get(index) {
            Some(&Operand::Id(id)) => id,
            _ => Id::NONE,
        }
    }

    /// The operand at `index`, or 0 if that is not a literal.
    pub(crate) fn word(&self, index: usize) -> u32 {
        match self.list().get(index) {
            Some(&Operand::Word(word)) => word,
            _ => 0,
        }
    }

    pub(crate) fn get<T: FromWord>(&self, index: usize) -> Option<T> {
        T::decode(self.word(index))
    }

    pub(crate) fn ids(&self) -> impl DoubleEndedIterator<Item = Id> + Clone {
        self.list().iter().filter_map(Operand::id)
    }

    pub(crate) fn ids_from(&self, index: usize) -> impl DoubleEndedIterator<Item = Id> + Clone {
        self.list().get(index..).unwrap_or_default().iter().filter_map(Operand::id)
    }

    pub(crate) fn ids_mut(&mut self) -> impl Iterator<Item = &mut Id> {
        self.operands.iter_mut().filter_map(|operand| match operand {
            Operand::Id(id) => Some(id),
            Operand::Word(_) => None,
        })
    }

    pub(crate) fn words_from(&self, index: usize) -> impl DoubleEndedIterator<Item = u32> + ExactSizeIterator + Clone {
        (index..self.operands.len()).map(|index| self.word(index))
    }

    /// The string that starts at `index`.
    pub(crate) fn string(&self, index: usize) -> String {
        let words: Vec<u32> = self.words_from(index).collect();
        String::from_utf8_lossy(&literal_string(&words)).into_owned()
    }

    /// The labels that a terminator may branch to.
    pub(crate) fn targets(&self) -> impl DoubleEndedIterator<Item = Id> + Clone {
        self.ids_from(match self.op {
            Op::Branch => 0,
            Op::BranchConditional | Op::Switch => 1,
            _ => usize::MAX,
        })
    }

    /// The values of a phi, each with the label of the block that it comes from.
    pub(crate) fn incoming(&self) -> impl Iterator<Item = (Id, Id)> + Clone {
        (0..self.operands.len() / 2).map(|pair| (self.id(2 * pair), self.id(2 * pair + 1)))
    }

    pub(crate) fn add_incoming(&mut self, value: Id, label: Id) {
        self.operands.extend([Operand::Id(value), Operand::Id(label)]);
    }

    /// Puts `new` wherever `old` is an operand.
    pub(crate) fn substitute(&mut self, old: Id, new: Id) {
        self.ids_mut().filter(|id| **id == old).for_each(|id| *id = new);
    }
}
