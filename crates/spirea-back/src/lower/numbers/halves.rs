//! Holds each 16-bit float in one of 32 bits.
//!
//! A conversion to 16 bits rounds to them, and so does a look at the bits. Other results keep the extra precision, as
//! they would if the driver fused the operations.

use spirea_ir::{Kind, Math, Module, Op, Result, Scalar, Type, Value, Values};

use super::retype::{Holding, Operand, retype};
use super::{NumberRules, widened};

const U16: Scalar = Scalar { kind: Kind::Unsigned, bits: 16 };

pub(super) fn lower_halves(m: &mut Module, rules: NumberRules) -> Result {
    let holding = Holding {
        covers: &|ty| rules.is_half(ty),
        holder: |_, ty| widened(ty),
        constant: |m, scalar, bits| m.number(Type::F32, scalar.decode(bits)),
    };
    retype(m, &holding, |m, original| {
        Ok(match (original.op, original.operands.first()) {
            (Op::Convert, Some(source)) => {
                let converted = m.convert(source.held, m.ty(original.value));
                let may_round = rules.is_half(original.ty) && source.ty.scalar().is_some_and(|it| it.bits > 8);
                Some(if may_round { m.math(Math::QuantizeToF16, &[converted]) } else { converted })
            }
            (Op::Bitcast, Some(source)) if rules.is_half(source.ty) => Some(to_bits(m, source, original.ty)),
            (Op::Bitcast, Some(source)) => Some(from_bits(m, source.held, original.ty.components())),
            _ => None,
        })
    })
}

fn to_bits(m: &mut Module, halves: &Operand, ty: Type) -> Value {
    let count = halves.ty.components();
    let pairs = count.div_ceil(2);
    let even = m.resize(halves.held, 2 * pairs);
    let pack = |index| {
        let pair = m.slice(even, 2 * index, 2);
        m.emit(Op::Math(Math::PackHalf2x16), Type::U32, &[pair])
    };
    let words: Values = (0..pairs).map(pack).collect();
    let mut bits = m.construct(Scalar::U32.times(pairs), &words);
    if count < 2 * pairs {
        let padded = m.bitcast(bits, U16.times(2 * pairs));
        bits = m.slice(padded, 0, count);
    }
    m.bitcast(bits, ty)
}

fn from_bits(m: &mut Module, mut bits: Value, count: u32) -> Value {
    let pairs = count.div_ceil(2);
    if count < 2 * pairs {
        let shorts = m.bitcast(bits, U16.times(count));
        bits = m.resize(shorts, 2 * pairs);
    }
    let words = m.bitcast(bits, Scalar::U32.times(pairs));
    let words = m.components(words);
    let unpack = |&word: &Value| m.emit(Op::Math(Math::UnpackHalf2x16), Scalar::F32.times(2), &[word]);
    let unpacked: Values = words.iter().map(unpack).collect();
    let even = m.construct(Scalar::F32.times(2 * pairs), &unpacked);
    m.slice(even, 0, count)
}
