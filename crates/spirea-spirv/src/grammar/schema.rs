//! The constructors and macros that the generated tables are written in.

use std::ops::Range;

pub(super) use super::rows::Strings;
pub(super) use super::{
    Capability as C, Category, Class, Enumerant, Extension as E, Generator, KindInfo, OperandInfo, OperandKind as K,
    Requirements, SetInfo,
};
use super::{Enumerants, Instructions, Quantifier};
pub(super) use crate::Version;

pub(super) const fn requires(
    capabilities: &'static [C],
    extensions: &'static [E],
    first_version: Option<Version>,
    last_version: Option<Version>,
) -> Requirements {
    Requirements { capabilities, extensions, first_version, last_version }
}

pub(super) const fn one(kind: K, name: u16) -> OperandInfo {
    OperandInfo { kind, quantifier: Quantifier::One, name }
}

pub(super) const fn optional(kind: K, name: u16) -> OperandInfo {
    OperandInfo { kind, quantifier: Quantifier::Optional, name }
}

pub(super) const fn any(kind: K, name: u16) -> OperandInfo {
    OperandInfo { kind, quantifier: Quantifier::Any, name }
}

pub(super) const fn kind(name: &'static str, category: Category, rows: Range<u16>) -> KindInfo {
    KindInfo { name, category, enumerants: Enumerants { start: rows.start, end: rows.end } }
}

pub(super) const fn set(import_name: &'static str, rows: Range<u16>) -> SetInfo {
    SetInfo { import_name, instructions: Instructions { start: rows.start, end: rows.end } }
}

/// An enum whose discriminants are dense, so that they index tables and bit sets. `word` gives SPIR-V's number.
macro_rules! numbered_enum {
    ($name:ident = $table:ident[$start:literal..]: $($variant:ident,)+) => {
        dense_enum!($name: $($variant,)+);

        impl $name {
            const WORDS: &[u32] = super::$table::WORDS.split_at($start).1.split_at(Self::ALL.len()).0;

            #[inline]
            pub const fn from_word(word: u32) -> Option<Self> {
                // The common numbers are the low ones. A load finds them sooner than a search.
                const LOW: &[Option<$name>] = &{
                    let mut table = [None; $name::ALL.len()];
                    let mut word = 0;
                    while word < table.len() {
                        table[word] = search(word as u32);
                        word += 1;
                    }
                    table
                };
                #[inline(never)]
                const fn search(word: u32) -> Option<$name> {
                    match crate::grammar::rows::position($name::WORDS, word) {
                        Some(index) => Some($name::ALL[index]),
                        None => None,
                    }
                }
                if (word as usize) < LOW.len() { LOW[word as usize] } else { search(word) }
            }

            /// The number that stands for this in a module. `as u32` gives only its index in `ALL`.
            #[inline]
            pub const fn word(self) -> u32 {
                Self::WORDS[self as usize]
            }
        }
    };
}

macro_rules! dense_enum {
    ($name:ident: $($variant:ident,)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $name {
            $($variant,)+
        }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),+];
        }
    };
}

macro_rules! value_enum {
    ($name:ident) => {
        impl crate::grammar::FromWord for $name {
            #[inline]
            fn decode(word: u32) -> Option<Self> {
                Self::from_word(word)
            }
        }

        impl $name {
            #[inline]
            pub fn info(self) -> Enumerant {
                Enumerant(const { K::$name.info().enumerants.start } + self as u16)
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(self.info().name())
            }
        }
    };
}

macro_rules! bit_enum {
    ($name:ident: $($flag:ident = $bit:literal,)+) => {
        bitflags::bitflags! {
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
            pub struct $name: u32 {
                $(const $flag = $bit;)+
            }
        }

        impl crate::grammar::FromWord for $name {
            #[inline]
            fn decode(word: u32) -> Option<Self> {
                Some(Self::from_bits_retain(word))
            }
        }
    };
}

macro_rules! operand_kinds {
    ($($kind:ident,)+) => {
        dense_enum!(OperandKind: $($kind,)+);

        pub(crate) const CATEGORIES: [Category; OperandKind::ALL.len()] = [$(KINDS[OperandKind::$kind as usize].category),+];
    };
}

macro_rules! extended_sets {
    ($($set:ident,)+) => {
        dense_enum!(ExtSet: $($set,)+ OtherNonSemantic,);
    };
}

macro_rules! extensions {
    ($($extension:ident,)+) => {
        dense_enum!(Extension: $($extension,)+);

        pub(crate) static EXTENSION_NAMES: &[&str] = &[$(stringify!($extension)),+];
    };
}

pub(super) use {bit_enum, dense_enum, extended_sets, extensions, numbered_enum, operand_kinds, value_enum};
