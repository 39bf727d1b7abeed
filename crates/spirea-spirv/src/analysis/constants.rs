//! The values of constants.

use spirea_number::{Float, Number};

use super::{Form, Program, Scalar, Type};
use crate::grammar::Op;
use crate::{Id, literal_bits};

impl Program<'_> {
    /// The bits of an integer `OpConstant` or `OpConstantNull`, zero-extended. A specialization constant has none.
    #[inline]
    pub fn constant_u64(&self, id: Id) -> Option<u64> {
        let definition = self.definition(id);
        let ty = self.ty(definition.ty);
        match definition.op {
            _ if ty.form() != Form::Scalar || ty.scalar() != Scalar::Int => None,
            Op::Constant => Some(ty.integer(literal_bits(self.inst(definition.index).args())).bits()),
            Op::ConstantNull => Some(0),
            _ => None,
        }
    }

    /// Like [`Self::constant_u64`], but sign-extended where the type is signed.
    pub fn constant_i64(&self, id: Id) -> Option<i64> {
        Some(self.type_of(id).integer(self.constant_u64(id)?).to_i128() as i64)
    }

    /// The value of a 32-bit integer constant.
    #[inline]
    pub fn constant_u32(&self, id: Id) -> Option<u32> {
        self.constant_u64(id).filter(|_| self.type_of(id).bits() == 32).map(|value| value as u32)
    }

    /// Like [`Self::constant_u64`], but an `OpSpecConstant` gives its default.
    pub fn default_u64(&self, id: Id) -> Option<u64> {
        let def = self.def(id)?;
        let ty = self.type_of(id);
        let has_default = def.op() == Op::SpecConstant && ty.scalar() == Scalar::Int;
        if has_default { Some(ty.integer(literal_bits(def.args())).bits()) } else { self.constant_u64(id) }
    }
}

impl Type<'_> {
    /// The type of its scalars, if it has any and they have at most 64 bits.
    pub fn number_type(self) -> Option<spirea_number::Scalar> {
        match self.scalar() {
            Scalar::None => None,
            Scalar::Bool => Some(spirea_number::Scalar::Bool),
            Scalar::Int => spirea_number::Scalar::integer(self.bits(), self.is_signed()),
            Scalar::Float => {
                let float = self.encoding().map_or(Float::ieee(self.bits()), |encoding| Some(encoding.float()));
                float.map(spirea_number::Scalar::Float)
            }
        }
    }

    /// The integer of this type that has these bits. An invalid module's type may have any width.
    #[inline]
    fn integer(self, bits: u64) -> Number {
        let width = self.bits().clamp(1, 64) as u8;
        let ty = if self.is_signed() {
            spirea_number::Scalar::Signed(width)
        } else {
            spirea_number::Scalar::Unsigned(width)
        };
        Number::from_bits(ty, bits)
    }
}
