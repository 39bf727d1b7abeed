//! What a target's types can say about the layout of memory.

use spirea_ir::{Module, Scalar, Type};

use crate::lower::widths::TypeRules;

#[derive(Clone, Copy)]
pub struct LayoutRules {
    pub types: TypeRules,
    /// The bytes that a vector of so many components takes, and its alignment. A matrix is an array of its columns.
    pub vector: fn(Scalar, u32) -> (u32, u32),
    /// In a uniform buffer, arrays and structs start on a multiple of this, and so does each element and what follows.
    pub uniform_alignment: u32,
    /// Whether a store to one component of a vector may touch the others.
    pub stores_whole_vectors: bool,
    /// Whether it has [packed](Type::Packed) vectors of numbers of up to 32 bits.
    pub packs_vectors: bool,
    /// Whether what is used atomically must be declared so. If not, the target casts a pointer.
    pub declares_atomics: bool,
    /// Whether push constants can stay as they are with this type. If not, they become a uniform buffer.
    pub keeps_push_constants: fn(&Module, Type) -> bool,
    /// Of any type.
    pub max_bytes: u32,
    /// Of one struct.
    pub max_members: usize,
}
