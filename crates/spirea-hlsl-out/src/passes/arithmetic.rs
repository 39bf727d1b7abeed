//! Rewrites the operations that HLSL lacks, or has for fewer types.

use spirea_back::lower::arithmetic::{
    EXTRACT_BITS, FREXP_EXPONENT, FREXP_FRACTION, INSERT_BITS, INVERSE, IS_INF, IS_NAN, LDEXP, QUANTIZE,
    geometry_of_vectors, modulo, multiply_high, outer_product, packing, transposed, without_transposes,
};
use spirea_ir::{Binary, Edit, Has, Inst, Kind, Math, Module, Op, Scalar, Type, Value, few};

use super::floats::{ACOSH, ASINH, ATANH, FACE_FORWARD};
use super::precise::keep;

pub(super) fn lower_arithmetic(m: &mut Module) {
    m.rewrite_all(|m, value| {
        let Inst { op, ty, .. } = m[value];
        let lowered = match op {
            Op::Binary(Binary::Multiply) if m.has(Has::TRANSPOSE) => without_transposes(m, ty, m.first_args(value)),
            Op::Binary(Binary::Modulo) => Some(modulo(m, m.first_args(value))),
            Op::Select if ty.scalar().is_none() => Some(branch(m, m.first_args(value))),
            Op::Math(math) => lower_math(m, math, ty, m.first_args(value)),
            _ => None,
        };
        lowered.map_or(Edit::Keep, Edit::Replace)
    });
}

/// `?:` takes no struct and no array.
fn branch(m: &mut Module, [condition, if_true, if_false]: [Value; 3]) -> Value {
    let chosen = m.named_local("chosen", m.ty(if_true));
    m.store(chosen, if_false);
    m.if_then(condition, |m| m.store(chosen, if_true));
    m.load(chosen)
}

fn in_32_bits(m: &mut Module, value: Value) -> Value {
    let ty = m.ty(value);
    m.convert(value, ty.scalar().map_or(ty, |scalar| ty.with_scalar(Scalar { bits: 32, ..scalar })))
}

#[inline(never)]
fn lower_math(m: &mut Module, math: Math, ty: Type, args: [Value; 4]) -> Option<Value> {
    let [x, y, z, w] = args;
    Some(match math {
        Math::Transpose => transposed(m, x)?,
        Math::Inverse => INVERSE.call(m, [x]),
        Math::OuterProduct => outer_product(m, ty, x, y),
        Math::MultiplyHigh => multiply_high(m, x, y),
        Math::Asinh => ASINH.call(m, [x]),
        Math::Acosh => ACOSH.call(m, [x]),
        Math::Atanh => ATANH.call(m, [x]),
        Math::FaceForward => FACE_FORWARD.call(m, [x, y, z]),
        Math::QuantizeToF16 => QUANTIZE.call(m, [x]),
        Math::Normalize | Math::Reflect | Math::Refract => {
            geometry_of_vectors(m, math, &few::<[_; 4]>(args.into_iter().filter_map(Value::get)))?
        }
        Math::ModfFraction => {
            let whole = m.math(Math::Trunc, &[x]);
            m.binary(Binary::Subtract, x, whole)
        }
        // The compilers assume that no float is infinite or NaN, `frexp` loses the sign, and `ldexp` overflows early.
        Math::IsNan | Math::IsInf | Math::FrexpFraction | Math::FrexpExponent | Math::Ldexp => {
            let x = in_32_bits(m, x);
            let result = match math {
                Math::IsNan => IS_NAN.call(m, [x]),
                Math::IsInf => IS_INF.call(m, [x]),
                Math::FrexpFraction => FREXP_FRACTION.call(m, [x]),
                Math::FrexpExponent => FREXP_EXPONENT.call(m, [x]),
                _ => {
                    let exponent = in_32_bits(m, y);
                    let scaled = LDEXP.call(m, [x, exponent]);
                    keep(m, scaled)
                }
            };
            m.convert(result, ty)
        }
        Math::ExtractBits => {
            let [offset, count] = [y, z].map(|it| in_32_bits(m, it));
            EXTRACT_BITS.call(m, [x, offset, count])
        }
        Math::InsertBits => {
            let [offset, count] = [z, w].map(|it| in_32_bits(m, it));
            INSERT_BITS.call(m, [x, y, offset, count])
        }
        Math::BitCount | Math::BitReverse | Math::FindLsb if ty.kind() == Some(Kind::Signed) => {
            let bits = m.with_kind(x, Kind::Unsigned);
            let result = m.math(math, &[bits]);
            m.bitcast(result, ty)
        }
        Math::FwidthCoarse | Math::FwidthFine => {
            let is_fine = math == Math::FwidthFine;
            let axes = if is_fine { [Math::DpdxFine, Math::DpdyFine] } else { [Math::DpdxCoarse, Math::DpdyCoarse] };
            let [across, down] = axes.map(|axis| {
                let derivative = m.math(axis, &[x]);
                m.math(Math::Abs, &[derivative])
            });
            m.binary(Binary::Add, across, down)
        }
        Math::PackHalf2x16 | Math::UnpackHalf2x16 => return None,
        _ => packing(m, math, x)?,
    })
}
