//! The arithmetic that GLSL lacks, or that some version does.

use spirea_back::helper::Helper;
use spirea_back::lower::arithmetic::{
    BIT_COUNT, BIT_REVERSE, EXTRACT_BITS, FIND_LSB, FIND_MSB, FREXP_EXPONENT, FREXP_FRACTION, INSERT_BITS, LDEXP,
    MAX_NUMBER, MIN_NUMBER, QUANTIZE, modulo, multiply_high, packing, transposed, without_transposes,
};
use spirea_ir::{Binary, Edit, Effects, Has, Kind, Math, Module, Op, Result, Scalar, Type, Value, Values};

use crate::context::Context;
use crate::features::Feature;

const MODULO: Helper<2> = Helper { name: "modulo", comment: "", params: ["x", "y"], body: modulo };

/// What the emulation of other widths cannot take, or gives another meaning.
pub(super) fn lower_before_numbers(m: &mut Module, cx: &mut Context) -> Result {
    m.rewrite_all(|m, value| {
        let (op @ (Op::Binary(_) | Op::Math(_)), ty) = (m.op(value), m.ty(value)) else { return Edit::Keep };
        let [x, y, z] = m.first_args(value);
        let lowered = match op {
            Op::Binary(Binary::Multiply) if m.has(Has::TRANSPOSE) => without_transposes(m, ty, [x, y]),
            // Vulkan's `%` is this very instruction.
            Op::Binary(Binary::Modulo) if ty.is_integer() && !cx.is_vulkan() => {
                let is_word = ty.scalar() == Some(Scalar::I32);
                Some(if is_word { MODULO.call(m, [x, y]) } else { modulo(m, [x, y]) })
            }
            Op::Math(Math::Transpose) => transposed(m, x),
            Op::Math(Math::MultiplyHigh) => Some(multiply_high(m, x, y)),
            Op::Math(Math::QuantizeToF16) => Some(QUANTIZE.call(m, [x])),
            Op::Math(Math::NMin) => Some(MIN_NUMBER.call(m, [x, y])),
            Op::Math(Math::NMax) => Some(MAX_NUMBER.call(m, [x, y])),
            Op::Math(Math::NClamp) => {
                let raised = MAX_NUMBER.call(m, [x, y]);
                Some(MIN_NUMBER.call(m, [raised, z]))
            }
            _ => None,
        };
        lowered.map_or(Edit::Keep, Edit::Replace)
    });
    Ok(())
}

/// Calls a function of GLSL's that gives a second result through a variable. Returns both.
fn with_second_result(m: &mut Module, name: &'static str, x: Value, second: Type) -> [Value; 2] {
    let variable = m.named_local("rest", second);
    let first = m.call_intrinsic(name, Effects::WRITES, m.ty(x), &[x, variable]);
    [first, m.load(variable)]
}

pub(super) fn lower_math(m: &mut Module, cx: &mut Context, math: Math, value: Value) -> Option<Value> {
    use Math::*;
    let (ty, [x, y, z]) = (m.ty(value), m.first_args(value));
    let features = &mut cx.features;
    let is_emulated = || m.ty(x).scalar() == Some(Scalar::F32) && !features.has(Feature::BitFunctions);
    Some(match math {
        Any | All if m.ty(x) == Type::BOOL => x,
        Dot if ty.is_integer() => {
            let products = m.binary(Binary::Multiply, x, y);
            m.components(products).into_iter().reduce(|sum, product| m.binary(Binary::Add, sum, product))?
        }
        Fma if !features.has(Feature::FusedMultiplyAdd) => {
            let product = m.binary(Binary::Multiply, x, y);
            let sum = m.binary(Binary::Add, product, z);
            m[sum].marks = m[value].marks;
            sum
        }
        Refract if m.ty(z).scalar() != ty.scalar() => {
            let ratio = m.convert(z, Type::Scalar(ty.scalar()?));
            m.math(math, &[x, y, ratio])
        }
        ModfFraction => with_second_result(m, "modf", x, ty)[0],
        FrexpFraction if is_emulated() => FREXP_FRACTION.call(m, [x]),
        FrexpExponent if is_emulated() => FREXP_EXPONENT.call(m, [x]),
        FrexpFraction | FrexpExponent => {
            with_second_result(m, "frexp", x, ty.with_scalar(Scalar::I32))[usize::from(math == FrexpExponent)]
        }
        Ldexp => {
            let is_emulated = is_emulated();
            let exponent = m.convert(y, ty.with_scalar(Scalar::I32));
            if is_emulated { LDEXP.call(m, [x, exponent]) } else { m.math(math, &[x, exponent]) }
        }
        QuantizeToF16 => round_to_halves(m, cx, x),
        BitCount | BitReverse | FindLsb | FindMsb | ExtractBits | InsertBits => bit_function(m, cx, math, value),
        PackSnorm4x8 | PackUnorm4x8 | UnpackSnorm4x8 | UnpackUnorm4x8 if !features.has(Feature::BitFunctions) => {
            packing(m, math, x)?
        }
        PackSnorm2x16 | PackUnorm2x16 | PackHalf2x16 | UnpackSnorm2x16 | UnpackUnorm2x16 | UnpackHalf2x16
            if !features.has(Feature::HalfPacking) =>
        {
            packing(m, math, x)?
        }
        // An ordinary derivative is the coarse one or the fine one, and a coarse one need only be near the fine one.
        DpdxCoarse | DpdyCoarse | FwidthCoarse if !features.has(Feature::DerivativeControl) => {
            let plain = [(DpdxCoarse, Dpdx), (DpdyCoarse, Dpdy)].into_iter().find(|it| it.0 == math);
            m.math(plain.map_or(Fwidth, |it| it.1), &[x])
        }
        DpdxFine | DpdyFine | FwidthFine => {
            features.need(m, Feature::DerivativeControl);
            return None;
        }
        _ => return None,
    })
}

fn round_to_halves(m: &mut Module, cx: &Context, x: Value) -> Value {
    let convert = |m: &mut Module, math, ty, operand| {
        let emulated = (!cx.features.has(Feature::HalfPacking)).then(|| packing(m, math, operand));
        emulated.flatten().unwrap_or_else(|| m.emit(Op::Math(math), ty, &[operand]))
    };
    let count = m.ty(x).components();
    let round_pair = |first: u32| {
        let width = 2.min(count - first);
        let some = m.slice(x, first, width);
        let pair = m.resize(some, 2);
        let word = convert(m, Math::PackHalf2x16, Type::U32, pair);
        let rounded = convert(m, Math::UnpackHalf2x16, Scalar::F32.times(2), word);
        m.slice(rounded, 0, width)
    };
    let parts: Values = (0..count).step_by(2).map(round_pair).collect();
    m.construct(m.ty(x), &parts)
}

/// GLSL's take only 32 bits, and count in signed integers.
fn bit_function(m: &mut Module, cx: &Context, math: Math, value: Value) -> Value {
    let ty = m.ty(value);
    let is_native = cx.features.has(Feature::BitFunctions) && ty.scalar().is_some_and(|it| it.bits == 32);
    let mut args = m.arg_list(value);
    let first_count = if math == Math::InsertBits { 2 } else { 1 };
    for count in &mut args[first_count..] {
        *count = m.convert(*count, if is_native { Type::I32 } else { Type::U32 });
    }
    let [x, ..] = args[..] else { return value };
    match math {
        Math::BitCount | Math::FindLsb | Math::FindMsb if is_native => {
            let count = m.emit(Op::Math(math), ty.with_kind(Kind::Signed), &args);
            m.bitcast(count, ty)
        }
        _ if is_native => m.math(math, &args),
        Math::BitCount => BIT_COUNT.call(m, [x]),
        Math::BitReverse => BIT_REVERSE.call(m, [x]),
        Math::FindLsb => FIND_LSB.call(m, [x]),
        Math::FindMsb => FIND_MSB.call(m, [x]),
        Math::ExtractBits => EXTRACT_BITS.call(m, [x, args[1], args[2]]),
        _ => INSERT_BITS.call(m, [x, args[1], args[2], args[3]]),
    }
}
