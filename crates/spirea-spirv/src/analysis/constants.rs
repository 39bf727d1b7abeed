//! The values of constants.

use super::{Form, Program, Scalar};
use crate::Id;
use crate::grammar::Op;

impl Program<'_> {
    /// The bits of an integer `OpConstant` or `OpConstantNull`, zero-extended. A specialization constant has none.
    #[inline]
    pub fn constant_u64(&self, id: Id) -> Option<u64> {
        let definition = self.definition(id);
        let ty = self.ty(definition.ty);
        match definition.op {
            _ if ty.form() != Form::Scalar || ty.scalar() != Scalar::Int => None,
            Op::Constant => Some(literal_bits(self.inst(definition.index).args(), ty.bits())),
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
    let word = |index| words.get(index).copied().map_or(0, u64::from);
    (word(1) << 32 | word(0)) & (u64::MAX >> (64 - width.clamp(1, 64)))
}
