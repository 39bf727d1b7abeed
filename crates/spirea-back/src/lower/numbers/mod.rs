//! Holds the numbers that a target lacks in numbers of 32 bits.
//!
//! An integer of 8 or 16 bits is the low part of a word, one of 64 bits is a pair of words, and a 16-bit float is a
//! 32-bit one. A target first widens its [indices](widen_indices), its [varyings](widen_varyings) and its
//! [subgroup operations](widen_subgroup_operations), and lowers its [buffers](super::buffers). Then no number's width
//! can be seen from outside, and [`lower_numbers`] is free to change every type.

mod halves;
mod indices;
mod narrow;
mod packing;
mod pair_arithmetic;
mod pair_operands;
mod pairs;
mod retype;
mod seen_bits;
mod subgroups;
mod varyings;

use spirea_ir::{Has, Kind, Module, Result, Scalar, Type};

pub use self::indices::widen_indices;
pub use self::subgroups::widen_subgroup_operations;
pub use self::varyings::widen_varyings;
use crate::report::Target;

/// The numbers that a target has.
#[derive(Clone, Copy)]
pub struct NumberRules {
    pub target: Target,
    pub has_scalar: fn(Scalar) -> bool,
    /// Its functions between a word and its four bytes, if it has any: for signed bytes, and for unsigned ones.
    pub packed_bytes: Option<[PackedBytes; 2]>,
}

/// The names of a target's functions.
#[derive(Clone, Copy)]
pub struct PackedBytes {
    /// Takes the low byte of each of four integers.
    pub pack: &'static str,
    pub unpack: &'static str,
}

impl NumberRules {
    /// What `ty` is made of, if that is an integer of 8 or 16 bits which the target lacks.
    fn narrow(&self, ty: Type) -> Option<Scalar> {
        ty.scalar().filter(|&it| it.is_integer() && it.bits < 32 && !(self.has_scalar)(it))
    }

    /// Whether `ty` is made of 64-bit integers, and the target lacks them.
    fn is_long(&self, ty: Type) -> bool {
        ty.scalar().is_some_and(|it| it.is_integer() && it.bits == 64 && !(self.has_scalar)(it))
    }

    /// Whether `ty` is made of 16-bit floats, and the target lacks them.
    fn is_half(&self, ty: Type) -> bool {
        ty.scalar() == Some(Scalar::F16) && !(self.has_scalar)(Scalar::F16)
    }

    fn packed_bytes(&self, kind: Kind) -> Option<PackedBytes> {
        self.packed_bytes.map(|[signed, unsigned]| if kind == Kind::Signed { signed } else { unsigned })
    }
}

/// It runs once the target has written out [`modulo`](super::arithmetic::modulo) and
/// [`multiply_high`](super::arithmetic::multiply_high). Each step leaves the narrower numbers to those after it.
pub fn lower_numbers(m: &mut Module, rules: NumberRules) -> Result {
    // A module that has been refused may have numbers that nothing can hold.
    if !m.refusals.is_empty() {
        return Ok(());
    }
    if m.has(Has::LONG_INTEGER) {
        pairs::lower_long_integers(m, rules)?;
    }
    if m.has(Has::OTHER_WIDTH) && !(rules.has_scalar)(Scalar::F16) {
        halves::lower_halves(m, rules)?;
    }
    if m.has(Has::NARROW_INTEGER) {
        narrow::lower_narrow_integers(m, rules)?;
    }
    Ok(())
}

/// The scalar, the vector or the matrix of the same shape and kind, in 32 bits.
fn widened(ty: Type) -> Type {
    let wide = |scalar| Scalar { bits: 32, ..scalar };
    match ty {
        Type::Matrix { scalar, columns, rows } => Type::Matrix { scalar: wide(scalar), columns, rows },
        _ => ty.scalar().map_or(ty, |scalar| ty.with_scalar(wide(scalar))),
    }
}
