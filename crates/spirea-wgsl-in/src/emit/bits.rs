//! The built-in functions of bits.

use spirea_spirv::Id;
use spirea_spirv::grammar::{GlslOp, Op};

use super::Emitter;
use crate::builtins::{Bits, Packing};
use crate::operator::Binary;
use crate::syntax::NodeId;
use crate::types::{Numeric, Scalar};

/// The instructions that pack and unpack floats, for a vector of this size.
fn float_packing(packing: Packing, size: u8) -> Option<(GlslOp, GlslOp)> {
    Some(match (packing, size) {
        (Packing::Snorm, 2) => (GlslOp::PackSnorm2x16, GlslOp::UnpackSnorm2x16),
        (Packing::Snorm, _) => (GlslOp::PackSnorm4x8, GlslOp::UnpackSnorm4x8),
        (Packing::Unorm, 2) => (GlslOp::PackUnorm2x16, GlslOp::UnpackUnorm2x16),
        (Packing::Unorm, _) => (GlslOp::PackUnorm4x8, GlslOp::UnpackUnorm4x8),
        (Packing::Half, _) => (GlslOp::PackHalf2x16, GlslOp::UnpackHalf2x16),
        (Packing::Bytes | Packing::ClampedBytes, _) => return None,
    })
}

impl Emitter<'_, '_> {
    pub(super) fn bits(&mut self, function: Bits, arguments: &[NodeId], ty: Numeric) -> Id {
        let (value, is_signed) = (self.id(arguments[0]), ty.scalar == Scalar::I32);
        match function {
            Bits::CountOnes => self.code.compute(Op::BitCount, ty, &[value]),
            Bits::Reverse => self.code.compute(Op::BitReverse, ty, &[value]),
            Bits::FirstLeading => {
                self.code.glsl(if is_signed { GlslOp::FindSMsb } else { GlslOp::FindUMsb }, ty, &[value])
            }
            Bits::FirstTrailing => self.code.glsl(GlslOp::FindILsb, ty, &[value]),
            // These two find -1 in 0.
            Bits::CountLeadingZeros => {
                let (highest, top) = (self.code.glsl(GlslOp::FindUMsb, ty, &[value]), self.code.filled(ty, 31));
                self.code.operate(Binary::Subtract, ty, top, highest)
            }
            Bits::CountTrailingZeros => {
                let operands = [self.code.glsl(GlslOp::FindILsb, ty, &[value]), self.code.filled(ty, 32)];
                self.code.glsl(GlslOp::UMin, ty, &operands)
            }
            Bits::Extract => {
                let [offset, count] = self.field(arguments[1], arguments[2]);
                self.code.compute(
                    if is_signed { Op::BitFieldSExtract } else { Op::BitFieldUExtract },
                    ty,
                    &[value, offset, count],
                )
            }
            Bits::Insert => {
                let (inserted, [offset, count]) = (self.id(arguments[1]), self.field(arguments[2], arguments[3]));
                self.code.compute(Op::BitFieldInsert, ty, &[value, inserted, offset, count])
            }
            Bits::DotPacked => {
                let bytes = ty.scalar.times(4);
                let [left, right] = [0, 1].map(|index| self.unpack(Packing::Bytes, arguments[index], bytes));
                let products = self.code.operate(Binary::Multiply, bytes, left, right);
                self.code.reduce(Binary::Add, bytes, products)
            }
        }
    }

    /// The offset and the count of a bit field, cut to fit in a word.
    fn field(&mut self, offset: NodeId, count: NodeId) -> [Id; 2] {
        let (offset, count) = (self.value(offset), self.value(count));
        if offset.most.saturating_add(count.most) <= 32 {
            return [offset.id, count.id];
        }
        let (code, ty) = (&mut self.code, Numeric::U32);
        let width = code.u32(32);
        let offset = if offset.most <= 32 { offset.id } else { code.extreme(Binary::Less, ty, offset.id, width) };
        let room = code.operate(Binary::Subtract, ty, width, offset);
        [offset, code.extreme(Binary::Less, ty, count.id, room)]
    }

    pub(super) fn pack(&mut self, packing: Packing, vector: NodeId) -> Id {
        let (ty, mut value) = (self.numeric_of(vector), self.id(vector));
        let (code, words) = (&mut self.code, Scalar::U32.times(4));
        if let Some((op, _)) = float_packing(packing, ty.rows) {
            return code.glsl(op, Numeric::U32, &[value]);
        } else if packing == Packing::ClampedBytes {
            let (op, low, high) =
                if ty.scalar == Scalar::I32 { (GlslOp::SClamp, -128, 127) } else { (GlslOp::UClamp, 0, 255) };
            let operands = [value, code.filled(ty, low), code.filled(ty, high)];
            value = code.glsl(op, ty, &operands);
        }
        let bits = code.cast(value, ty, words);
        let (bytes, shifts) = (code.operate_by(Binary::And, words, bits, 0xff), code.u32s(&[0, 8, 16, 24]));
        let placed = code.operate(Binary::ShiftLeft, words, bytes, shifts);
        code.reduce(Binary::Or, words, placed)
    }

    pub(super) fn unpack(&mut self, packing: Packing, word: NodeId, ty: Numeric) -> Id {
        let (word, code, words) = (self.id(word), &mut self.code, Scalar::U32.times(4));
        if let Some((_, op)) = float_packing(packing, ty.rows) {
            return code.glsl(op, ty, &[word]);
        }
        // Each byte goes to the top, and then down with or without its sign.
        let (copies, up, down) = (code.splat(words, word), code.u32s(&[24, 16, 8, 0]), code.filled(words, 24));
        let at_top = code.operate(Binary::ShiftLeft, words, copies, up);
        let at_top = code.cast(at_top, words, ty);
        code.operate(Binary::ShiftRight, ty, at_top, down)
    }
}
