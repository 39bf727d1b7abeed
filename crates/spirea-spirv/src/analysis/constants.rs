//! The values of constants.

use super::{Form, Program, Scalar};
use crate::Id;
use crate::grammar::Op;

impl Program<'_> {
    /// The bits of an integer `OpConstant` or `OpConstantNull`, zero-extended. A specialization constant has none.
    #[inline]
    pub fn constant_u64(&self, id: Id) -> Option<u64> {
        let (def, ty) = (self.def(id)?, self.type_of(id));
        if ty.form() != Form::Scalar || ty.scalar() != Scalar::Int {
            return None;
        }
        match def.op() {
            Op::Constant => Some(literal_bits(def.args(), ty.bits())),
            Op::ConstantNull => Some(0),
            _ => None,
        }
    }

    /// Like [`Self::constant_u64`], but sign-extended where the type is signed.
    pub fn constant_i64(&self, id: Id) -> Option<i64> {
        let (bits, ty) = (self.constant_u64(id)?, self.type_of(id));
        let unused = if ty.is_signed() { 64 - ty.bits().clamp(1, 64) } else { 0 };
        Some(((bits << unused) as i64) >> unused)
    }

    /// The value of a 32-bit integer constant.
    #[inline]
    pub fn constant_u32(&self, id: Id) -> Option<u32> {
        self.constant_u64(id).filter(|_| self.type_of(id).bits() == 32).map(|value| value as u32)
    }

    /// Like [`Self::constant_u64`], but an `OpSpecConstant` gives its default.
    pub fn default_u64(&self, id: Id) -> Option<u64> {
        let (def, ty) = (self.def(id)?, self.type_of(id));
        let has_default = def.op() == Op::SpecConstant && ty.scalar() == Scalar::Int;
        if has_default { Some(literal_bits(def.args(), ty.bits())) } else { self.constant_u64(id) }
    }
}

#[inline]
fn literal_bits(words: &[u32], width: u32) -> u64 {
    let bits = words.iter().take(2).rev().fold(0, |high, &word| high << 32 | u64::from(word));
    bits & (u64::MAX >> (64 - width.clamp(1, 64)))
}
