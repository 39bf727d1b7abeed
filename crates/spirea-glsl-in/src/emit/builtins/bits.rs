//! The instructions of the functions on the bits of numbers.

use spirea_spirv::grammar::GlslOp::{self, *};
use spirea_spirv::grammar::{Capability, Decoration, Op, PackedVectorFormat};
use spirea_spirv::{Id, words};

use super::{operands, split};
use crate::emit::Emitter;
use crate::ids::ExprId;
use crate::types::Scalar::{self, *};
use crate::types::Type;

pub(super) fn integer_dot(emitter: &mut Emitter, _: Op, arguments: &[ExprId], result: Type) -> Id {
    let shader = emitter.shader;
    let mut operands = operands(emitter, arguments);
    let signs = [0, 1].map(|index| shader.scalar_of(arguments[index]).is_signed());
    let [plain, accumulating] = match signs {
        [true, true] => [Op::SDot, Op::SDotAccSat],
        [false, false] => [Op::UDot, Op::UDotAccSat],
        _ => [Op::SUDot, Op::SUDotAccSat],
    };
    if signs == [false, true] {
        operands.swap(0, 1);
    }
    let mut operands: Vec<_> = operands.iter().map(|id| id.0).collect();
    emitter.module.capability(match shader[arguments[0]].ty {
        Type::Scalar(_) => {
            operands.push(PackedVectorFormat::PackedVectorFormat4x8Bit.word());
            Capability::DotProductInput4x8BitPacked
        }
        ty if ty.with_scalar(U8) == Type::vector(U8, 4) && shader.scalar_of(arguments[0]).bits() == 8 => {
            Capability::DotProductInput4x8Bit
        }
        _ => Capability::DotProductInputAll,
    });
    emitter.op(if arguments.len() == 2 { plain } else { accumulating }, result, &operands)
}

/// Vulkan works on the bits of 32-bit integers only, so a narrower one is widened and its result cut down.
pub(super) fn in_32_bits(emitter: &mut Emitter, op: Op, arguments: &[ExprId], result: Type) -> Id {
    let shader = emitter.shader;
    let mut values = operands(emitter, arguments);
    let bits = shader.scalar_of(arguments[0]).bits();
    if bits == 32 {
        return emitter.op(op, result, &values);
    }
    let narrow = result.with_scalar(Scalar::integer(bits, false));
    let wide = result.with_scalar(U32);
    for (value, &argument) in values.iter_mut().zip(arguments).filter(|(_, it)| shader.scalar_of(**it).bits() < 32) {
        let unsigned = emitter.convert(*value, shader[argument].ty, narrow);
        *value = emitter.convert(unsigned, narrow, wide);
    }
    let mut value = emitter.op(op, wide, &values);
    if op == Op::BitReverse {
        let unused = emitter.filled(wide, (32 - bits).into());
        value = emitter.op(Op::ShiftRightLogical, wide, &[value, unused]);
    }
    emitter.convert(value, wide, result)
}

/// The low and the high 32 bits of each component.
fn halves(emitter: &mut Emitter, value: Id, ty: Type) -> [Id; 2] {
    let shift = emitter.filled(ty, 32);
    let high = emitter.op(Op::ShiftRightLogical, ty, &[value, shift]);
    [value, high].map(|half| emitter.convert(half, ty, ty.with_scalar(I32)))
}

pub(super) fn count_wide(emitter: &mut Emitter, op: Op, arguments: &[ExprId], result: Type) -> Id {
    let value = emitter.value(arguments[0]);
    let counts = result.with_scalar(I32);
    let each = halves(emitter, value, emitter.shader[arguments[0]].ty).map(|half| emitter.op(op, counts, &[half]));
    let sum = emitter.op(Op::IAdd, counts, &each);
    emitter.convert(sum, counts, result)
}

pub(super) fn find_bit(emitter: &mut Emitter, op: GlslOp, arguments: &[ExprId], result: Type) -> Id {
    let ty = emitter.shader[arguments[0]].ty;
    let scalar = emitter.shader.scalar_of(arguments[0]);
    let mut value = operands(emitter, arguments)[0];
    let indices = result.with_scalar(I32);
    if scalar.bits() < 64 {
        value = emitter.convert(value, ty, ty.with_scalar(Scalar::integer(32, scalar.is_signed())));
        let index = emitter.glsl(op.word(), indices, &[value]);
        return emitter.convert(index, indices, result);
    }
    if op == FindSMsb {
        // In a negative number the bit to find is a 0.
        let shift = emitter.filled(ty, 63);
        let sign = emitter.op(Op::ShiftRightArithmetic, ty, &[value, shift]);
        value = emitter.op(Op::BitwiseXor, ty, &[value, sign]);
    }
    // A half with no such bit gives -1, which stays so when 32 is or-ed in, and loses both of these comparisons.
    let (find, choose) = if op == FindILsb { (FindILsb, UMin) } else { (FindUMsb, SMax) };
    let [low, high] = halves(emitter, value, ty).map(|half| emitter.glsl(find.word(), indices, &[half]));
    let offset = emitter.filled(indices, 32);
    let high = emitter.op(Op::BitwiseOr, indices, &[high, offset]);
    let index = emitter.glsl(choose.word(), indices, &[low, high]);
    emitter.convert(index, indices, result)
}

/// An operation whose result has a low and a high word. The high one is written first, then the low one or returned.
pub(super) fn in_two_words(emitter: &mut Emitter, op: Op, arguments: &[ExprId], _: Type) -> Id {
    let ty = emitter.shader[arguments[0]].ty;
    let values = emitter.values(&arguments[..2]);
    let pair_type = emitter.tuple_type(&[ty; 2]);
    let outputs: Vec<_> = arguments[2..].iter().map(|&argument| emitter.output(argument)).collect();
    let pair = emitter.op_typed(op, pair_type, &values);
    let [low, high] = split(emitter, pair, [ty; 2]);
    for (output, value) in outputs.iter().zip([high, low]) {
        emitter.store_converted(output, value, ty);
    }
    low
}

pub(super) fn saturate(emitter: &mut Emitter, op: Op, arguments: &[ExprId], _: Type) -> Id {
    let output = emitter.output(arguments[0]);
    let ty = emitter.shader[arguments[0]].ty;
    let value = emitter.value(arguments[1]);
    if emitter.shader[arguments[1]].ty.with_scalar(F32) != ty.with_scalar(F32) {
        emitter.module.capability(Capability::CooperativeMatrixConversionsNV);
    }
    let converted = emitter.op(op, ty, &[value]);
    emitter.module.decorate(converted, Decoration::SaturatedToLargestFloat8NormalConversionEXT, words![]);
    emitter.store_converted(&output, converted, ty);
    Id::NONE
}
