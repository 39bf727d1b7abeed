//! The constructors and macros that the generated tables are written in.

pub(super) use super::{
    Capability as C, Category, Class, Enumerant, Extension as E, Generator, InstructionInfo, KindInfo, OperandInfo,
    OperandKind as K, Quantifier, Requirements, SetInfo,
};
pub(super) use crate::Version;

type Names = &'static [&'static str];

pub(super) const ALWAYS: Requirements = requires(&[], &[], Some(Version::V1_0), None);

pub(super) const fn requires(
    capabilities: &'static [C],
    extensions: &'static [E],
    first_version: Option<Version>,
    last_version: Option<Version>,
) -> Requirements {
    Requirements { capabilities, extensions, first_version, last_version }
}

pub(super) const fn one(kind: K, name: &'static str) -> OperandInfo {
    OperandInfo { kind, quantifier: Quantifier::One, name }
}

pub(super) const fn optional(kind: K, name: &'static str) -> OperandInfo {
    OperandInfo { kind, quantifier: Quantifier::Optional, name }
}

pub(super) const fn any(kind: K, name: &'static str) -> OperandInfo {
    OperandInfo { kind, quantifier: Quantifier::Any, name }
}

pub(super) const fn instruction(
    name: &'static str,
    aliases: Names,
    opcode: u32,
    class: Class,
    operands: &'static [OperandInfo],
    requires: Requirements,
) -> InstructionInfo {
    let (has_type, has_result, operands) = match operands {
        [OperandInfo { kind: K::IdResultType, .. }, _, rest @ ..] => (true, true, rest),
        [OperandInfo { kind: K::IdResult, .. }, rest @ ..] => (false, true, rest),
        _ => (false, false, operands),
    };
    InstructionInfo { name, aliases, opcode, class, has_type, has_result, operands, requires }
}

pub(super) const fn enumerant(
    name: &'static str,
    aliases: Names,
    value: u32,
    parameters: &'static [OperandInfo],
    requires: Requirements,
) -> Enumerant {
    Enumerant { name, aliases, value, parameters, requires }
}

pub(super) const fn kind(name: &'static str, category: Category, enumerants: &'static [Enumerant]) -> KindInfo {
    KindInfo { name, category, enumerants }
}

pub(super) const fn set(import_name: &'static str, instructions: &'static [InstructionInfo]) -> SetInfo {
    SetInfo { import_name, instructions }
}

/// An enum whose discriminants are dense, so that they index tables and bit sets. `word` gives SPIR-V's number.
macro_rules! numbered_enum {
    ($name:ident: $($variant:ident = $word:literal,)+) => {
        dense_enum!($name: $($variant,)+);

        impl $name {
            #[inline]
            pub const fn from_word(word: u32) -> Option<Self> {
                // The common numbers are the low ones. A load finds them sooner than the jump of a `match`.
                const LOW: &[Option<$name>] = &{
                    let mut table = [None; $name::ALL.len()];
                    let mut word = 0;
                    while word < table.len() {
                        table[word] = search(word as u32);
                        word += 1;
                    }
                    table
                };
                const fn search(word: u32) -> Option<$name> {
                    match word {
                        $($word => Some($name::$variant),)+
                        _ => None,
                    }
                }
                if (word as usize) < LOW.len() { LOW[word as usize] } else { search(word) }
            }

            /// The number that stands for this in a module. `as u32` gives only its index in `ALL`.
            #[inline]
            pub const fn word(self) -> u32 {
                const WORDS: &[u32] = &[$($word),+];
                WORDS[self as usize]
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
            pub fn info(self) -> &'static Enumerant {
                &K::$name.info().enumerants[self as usize]
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(self.info().name)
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
