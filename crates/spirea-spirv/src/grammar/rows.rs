//! Instructions and enumerants, as rows of the generated tables.
//!
//! The tables are kept by column, and refer to each other by index. So a program links only the columns that it reads,
//! its loader has few pointers to relocate, and they compress well.

use super::generated::{enumerants, instructions, shared};
use super::{Class, OperandKind, Quantifier, Requirements};

/// Strings laid end to end.
pub(crate) struct Strings {
    pub text: &'static str,
    /// Where each starts, and then where the last ends.
    pub starts: &'static [u16],
}

impl Strings {
    #[inline]
    const fn get(&self, index: u16) -> &'static str {
        let (start, end) = bounds(self.starts, index);
        self.text.split_at(end).0.split_at(start).1
    }
}

#[inline]
const fn bounds(starts: &[u16], index: u16) -> (usize, usize) {
    (starts[index as usize] as usize, starts[index as usize + 1] as usize)
}

/// Declares `$row`, a row of the tables in the module `$table`, and `$rows`, a run of them in order of their numbers.
macro_rules! rows {
    ($(#[$doc:meta])* $row:ident, $rows:ident, $table:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct $row(pub(super) u16);

        impl $row {
            #[inline]
            pub const fn name(self) -> &'static str {
                $table::NAMES.get(self.0)
            }

            pub const fn aliases(self) -> &'static [&'static str] {
                shared::ALIASES[$table::ALIASES[self.0 as usize] as usize]
            }

            /// Its opcode or its value.
            #[inline]
            pub const fn word(self) -> u32 {
                $table::WORDS[self.0 as usize]
            }

            /// Those that follow it, but for a result type and a result.
            #[inline]
            pub const fn operands(self) -> &'static [OperandInfo] {
                let (start, end) = bounds(&shared::OPERAND_STARTS, $table::OPERANDS[self.0 as usize]);
                shared::OPERANDS.split_at(end).0.split_at(start).1
            }

            #[inline]
            pub const fn requires(self) -> &'static Requirements {
                &shared::REQUIREMENTS[$table::REQUIREMENTS[self.0 as usize] as usize]
            }
        }

        #[derive(Clone, Copy, Debug)]
        pub struct $rows {
            pub(super) start: u16,
            pub(super) end: u16,
        }

        impl $rows {
            #[inline]
            pub const fn count(self) -> usize {
                (self.end - self.start) as usize
            }

            #[inline]
            pub const fn get(self, index: usize) -> Option<$row> {
                if index < self.count() { Some($row(self.start + index as u16)) } else { None }
            }

            pub fn iter(self) -> impl ExactSizeIterator<Item = $row> {
                (self.start..self.end).map($row)
            }

            pub(super) fn find(self, word: u32) -> Option<$row> {
                self.get(position(&$table::WORDS[self.start.into()..self.end.into()], word)?)
            }
        }
    };
}

rows! {
    /// A core or an extended instruction.
    InstructionInfo, Instructions, instructions
}

rows! {
    /// A value of an enum, or a bit of a mask.
    Enumerant, Enumerants, enumerants
}

impl InstructionInfo {
    /// Its name with the text that comes after it, for a copy of fixed size, and the length of the name alone.
    #[inline]
    pub fn name_onward(self) -> (&'static [u8], usize) {
        let (start, end) = bounds(instructions::NAMES.starts, self.0);
        (&instructions::NAMES.text.as_bytes()[start..], end - start)
    }

    #[inline]
    pub const fn class(self) -> Class {
        instructions::CLASSES[self.0 as usize]
    }

    #[inline]
    pub const fn has_type(self) -> bool {
        instructions::RESULTS[self.0 as usize] > 1
    }

    #[inline]
    pub const fn has_result(self) -> bool {
        instructions::RESULTS[self.0 as usize] > 0
    }
}

#[derive(Clone, Copy, Debug)]
pub struct OperandInfo {
    pub kind: OperandKind,
    pub quantifier: Quantifier,
    pub(super) name: u16,
}

impl OperandInfo {
    /// Any number of ids, which is what an instruction of an unknown set takes.
    pub const ANY_IDS: Self = Self { kind: OperandKind::IdRef, quantifier: Quantifier::Any, name: 0 };

    /// Empty for an id that the grammar does not name.
    #[inline]
    pub const fn name(self) -> &'static str {
        shared::OPERAND_NAMES.get(self.name)
    }
}

/// A binary search that constants can use.
pub(super) const fn position(sorted: &[u32], word: u32) -> Option<usize> {
    let mut low = 0;
    let mut high = sorted.len();
    while low < high {
        let middle = low.midpoint(high);
        if sorted[middle] < word { low = middle + 1 } else { high = middle }
    }
    if low < sorted.len() && sorted[low] == word { Some(low) } else { None }
}
