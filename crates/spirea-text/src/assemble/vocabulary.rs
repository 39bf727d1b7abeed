//! Finds opcodes and enumerants by name, in one hash table that is built at compile time.

use spirea_spirv::grammar::{Enumerant, ExtSet, InstructionInfo, Op, OperandKind};

/// Where a name is looked up.
#[derive(Clone, Copy)]
pub(super) enum Scope {
    /// The core instructions, named without their `Op`.
    Core,
    Set(ExtSet),
    Kind(OperandKind),
}

#[inline(always)]
pub(super) fn op(name_after_op: &[u8]) -> Option<Op> {
    // The usual spelling in the first slot tried needs no search, which saves 3% of the assembler's work.
    let first = Op::ALL.get(usize::from(TABLE[Scope::Core.first_slot(name_after_op)].index)).copied();
    let is_named =
        |op: &Op| op.info().name().as_bytes().get("Op".len()..).is_some_and(|name| is_same(name, name_after_op));
    first.filter(is_named).or_else(|| any_op(name_after_op))
}

/// Most names are short enough for their two ends to cover them, which saves a call.
#[inline]
fn is_same(one: &[u8], other: &[u8]) -> bool {
    match one.len() {
        length if length != other.len() => false,
        4..8 => one.first_chunk::<4>() == other.first_chunk() && one.last_chunk::<4>() == other.last_chunk(),
        8..=16 => one.first_chunk::<8>() == other.first_chunk() && one.last_chunk::<8>() == other.last_chunk(),
        _ => one == other,
    }
}

#[cold]
fn any_op(name_after_op: &[u8]) -> Option<Op> {
    Scope::Core.find(name_after_op).map(|index| Op::ALL[index])
}

pub(super) fn extended_instruction(set: ExtSet, name: &str) -> Option<InstructionInfo> {
    Scope::Set(set).find(name.as_bytes()).and_then(|index| set.info().instructions.get(index))
}

#[inline]
pub(super) fn enumerant(kind: OperandKind, name: &str) -> Option<Enumerant> {
    Scope::Kind(kind).find(name.as_bytes()).and_then(|index| kind.info().enumerants.get(index))
}

/// One spelling of the `index`th entry of the scope with this number. Scope 0 is an empty slot.
#[derive(Clone, Copy)]
struct Slot {
    scope: u8,
    spelling: u8,
    index: u16,
}

const SLOT_BITS: u32 = 13;
const SLOTS: usize = 1 << SLOT_BITS;

static TABLE: [Slot; SLOTS] = {
    let mut table = [Slot { scope: 0, spelling: 0, index: 0 }; SLOTS];
    Scope::Core.insert_into(&mut table);
    let mut index = 0;
    while index < ExtSet::ALL.len() {
        Scope::Set(ExtSet::ALL[index]).insert_into(&mut table);
        index += 1;
    }
    index = 0;
    while index < OperandKind::ALL.len() {
        Scope::Kind(OperandKind::ALL[index]).insert_into(&mut table);
        index += 1;
    }
    table
};

impl Scope {
    const fn number(self) -> u8 {
        match self {
            Self::Core => 1,
            Self::Set(set) => 2 + set as u8,
            Self::Kind(kind) => 2 + ExtSet::ALL.len() as u8 + kind as u8,
        }
    }

    const fn len(self) -> usize {
        match self {
            Self::Core => Op::ALL.len(),
            Self::Set(set) => set.info().instructions.count(),
            Self::Kind(kind) => kind.info().enumerants.count(),
        }
    }

    /// The name of entry `index` for `spelling` 0, and then each of its aliases.
    #[inline]
    const fn name(self, index: usize, spelling: usize) -> Option<&'static str> {
        macro_rules! spelling_of {
            ($row:expr) => {
                match $row {
                    Some(row) if spelling == 0 => row.name(),
                    Some(row) if spelling <= row.aliases().len() => row.aliases()[spelling - 1],
                    _ => return None,
                }
            };
        }
        let name = match self {
            Self::Core => spelling_of!(Some(Op::ALL[index].info())),
            Self::Set(set) => spelling_of!(set.info().instructions.get(index)),
            Self::Kind(kind) => spelling_of!(kind.info().enumerants.get(index)),
        };
        Some(if matches!(self, Self::Core) { name.split_at("Op".len()).1 } else { name })
    }

    /// The two ends of a name and its length tell nearly all of them apart.
    #[inline]
    const fn first_slot(self, name: &[u8]) -> usize {
        let ends = match (name.first_chunk(), name.last_chunk()) {
            (Some(&first), Some(&last)) => (u32::from_le_bytes(first) as u64) << 32 | u32::from_le_bytes(last) as u64,
            _ => 0,
        };
        let middle = if name.is_empty() { 0 } else { name[name.len() / 2] as u64 };
        let scope = self.number() as u64;
        let length = name.len() as u64;
        let key = ends ^ (scope << 40) ^ (middle << 20) ^ length;
        (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - SLOT_BITS)) as usize
    }

    const fn insert_into(self, table: &mut [Slot; SLOTS]) {
        let mut index = 0;
        while index < self.len() {
            let mut spelling = 0;
            while let Some(name) = self.name(index, spelling) {
                let mut slot = self.first_slot(name.as_bytes());
                while table[slot].scope != 0 {
                    slot = (slot + 1) % SLOTS;
                }
                table[slot] = Slot { scope: self.number(), spelling: spelling as u8, index: index as u16 };
                spelling += 1;
            }
            index += 1;
        }
    }

    fn spellings(self, index: usize) -> impl Iterator<Item = &'static str> {
        (0..).map_while(move |spelling| self.name(index, spelling))
    }

    #[inline]
    fn find(self, name: &[u8]) -> Option<usize> {
        let mut slot = self.first_slot(name);
        loop {
            let Slot { scope, spelling, index } = TABLE[slot];
            if scope == self.number() && self.name(index.into(), spelling.into())?.as_bytes() == name {
                return Some(index.into());
            } else if scope == 0 {
                return None;
            }
            slot = (slot + 1) % SLOTS;
        }
    }

    /// The name that `typed` is most likely a slip for.
    pub(super) fn nearest(self, typed: &str) -> Option<&'static str> {
        let allowed = typed.len().div_ceil(4).min(3);
        let names = (0..self.len()).flat_map(|index| self.spellings(index));
        let scored = names.filter(|name| name.len().abs_diff(typed.len()) <= allowed).map(|it| (edits(typed, it), it));
        scored.filter(|&(edits, _)| edits <= allowed).min_by_key(|&(edits, _)| edits).map(|(_, name)| name)
    }
}

/// The Levenshtein distance, with no regard to case.
fn edits(from: &str, to: &str) -> usize {
    let mut row: Vec<_> = (0..=to.len()).collect();
    for old in from.bytes() {
        let mut diagonal = row[0];
        row[0] += 1;
        for (column, new) in to.bytes().enumerate() {
            let replaced = diagonal + usize::from(!old.eq_ignore_ascii_case(&new));
            diagonal = row[column + 1];
            row[column + 1] = replaced.min(diagonal + 1).min(row[column] + 1);
        }
    }
    row[to.len()]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_and_alias_is_found() {
        let sets = ExtSet::ALL.iter().copied().map(Scope::Set);
        for scope in sets.chain(OperandKind::ALL.iter().copied().map(Scope::Kind)).chain([Scope::Core]) {
            for index in 0..scope.len() {
                scope.spellings(index).for_each(|name| assert_eq!(scope.find(name.as_bytes()), Some(index), "{name}"));
            }
            assert_eq!(scope.find(b"NoSuchName"), None);
        }
    }

    #[test]
    fn the_table_is_sparse_enough_for_short_probes() {
        assert!(TABLE.iter().filter(|slot| slot.scope != 0).count() < SLOTS / 2);
    }
}
