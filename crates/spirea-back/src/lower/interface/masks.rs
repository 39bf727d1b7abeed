//! The built-ins that are masks of samples or of lanes.

use spirea_ir::{Binary, BuiltIn, Module, Type, Value};

use crate::lower::arithmetic::LANES_BETWEEN;

/// The array of words that a mask of at most 32 samples is in SPIR-V.
pub fn first_word(m: &mut Module, word: Value, ty: Type) -> Value {
    let word = m.convert(word, m.types.part(ty, 0));
    let zeros = m.zero(ty);
    let first = m.u32(0);
    m.insert(zeros, &[first], word)
}

/// Vulkan gives each sample only its own bit of the coverage, where a target may give that of the whole pixel.
pub fn own_coverage(m: &mut Module, coverage: Value, index: Value) -> Value {
    let one = m.number(Type::U32, 1.0);
    let bit = m.binary(Binary::ShiftLeft, one, index);
    m.binary(Binary::And, coverage, bit)
}

/// Only the masks of the lanes above `lane` read the subgroup's `size`.
pub fn subgroup_mask(m: &mut Module, mask: BuiltIn, lane: Value, size: Value) -> Value {
    let zero = m.u32(0);
    let next = m.binary_with(Binary::Add, lane, 1);
    let range = match mask {
        BuiltIn::SubgroupEqMask => [lane, next],
        BuiltIn::SubgroupLtMask => [zero, lane],
        BuiltIn::SubgroupLeMask => [zero, next],
        BuiltIn::SubgroupGeMask => [lane, size],
        _ => [next, size],
    };
    LANES_BETWEEN.call(m, range)
}
