//! Rewrites the operations that WGSL lacks, or has for fewer types.

use spirea_back::lower::arithmetic::{
    INVERSE, IS_INF, IS_NAN, MAX_NUMBER, MIN_NUMBER, QUANTIZE, geometry_of_vectors, modulo, multiply_high,
    outer_product, select_composite, transposed, without_transposes,
};
use spirea_ir::{Binary, Edit, Has, Inst, Kind, Math, Module, Op, Result, Scalar, Type, Value};

use crate::context::{Context, add_once};

pub(super) fn lower_arithmetic(m: &mut Module, cx: &mut Context) -> Result {
    if !m.has(Has::UNUSUAL_ARITHMETIC) {
        return Ok(());
    }
    for root in m.roots() {
        m.rewrite(root, |m, value| match m.op(value) {
            Op::Math(Math::QuantizeToF16) if root == m.overrides => Edit::Replace(quantize_override(m, value)),
            Op::Binary(Binary::Multiply) if !m.has(Has::TRANSPOSE) => Edit::Keep,
            Op::Binary(Binary::Multiply | Binary::Modulo | Binary::NotEqual) | Op::Select | Op::Math(_) => {
                lower(m, cx, value).map_or(Edit::Keep, Edit::Replace)
            }
            _ => Edit::Keep,
        });
    }
    Ok(())
}

/// An override's expression cannot call a helper. A value that is too large fails the pipeline.
fn quantize_override(m: &mut Module, quantize: Value) -> Value {
    const SMALLEST_NORMAL: f64 = 1.0 / 16_384.0;
    let source = m.arg(quantize, 0);
    let (rounded, size) = (m.math(Math::QuantizeToF16, &[source]), m.math(Math::Abs, &[source]));
    let is_subnormal = m.binary_with(Binary::Less, size, SMALLEST_NORMAL);
    let zero = m.zero(m.ty(source));
    m.select(is_subnormal, zero, rounded)
}

#[inline(never)]
fn lower(m: &mut Module, cx: &mut Context, value: Value) -> Option<Value> {
    let Inst { op, ty, .. } = m[value];
    match op {
        Op::Binary(Binary::Multiply) => without_transposes(m, ty, m.first_args(value)),
        Op::Binary(Binary::Modulo) => Some(modulo(m, m.first_args(value))),
        Op::Binary(Binary::NotEqual) => unordered_not_equal(m, ty, m.first_args(value)),
        Op::Select if !ty.is_scalar_or_vector() => Some(select_composite(m, m.first_args(value))),
        Op::Math(math) => {
            if math.is_derivative() {
                add_once(&mut cx.silenced, "derivative_uniformity");
            }
            lower_math(m, math, ty, &m.arg_list(value))
        }
        _ => None,
    }
}

/// A NaN differs from everything, but Chrome's `!=` is false for one. `x != x` is a common test for NaN.
fn unordered_not_equal(m: &mut Module, ty: Type, [left, right]: [Value; 2]) -> Option<Value> {
    (m.ty(left).kind() == Some(Kind::Float)).then(|| {
        let is_equal = m.binary(Binary::Equal, left, right);
        m.emit(Op::Not, ty, &[is_equal])
    })
}

fn lower_math(m: &mut Module, math: Math, ty: Type, args: &[Value]) -> Option<Value> {
    let first = args[0];
    Some(match (math, m.ty(first)) {
        (Math::Transpose, _) => transposed(m, first)?,
        (Math::Inverse, _) => INVERSE.call(m, [first]),
        (Math::OuterProduct, _) => outer_product(m, ty, first, args[1]),
        (Math::IsNan | Math::IsInf, operand) => {
            let wide = m.convert(first, operand.with_scalar(Scalar::F32));
            if math == Math::IsNan { IS_NAN } else { IS_INF }.call(m, [wide])
        }
        // WGSL's own may give a NaN back.
        (Math::NMin, _) => MIN_NUMBER.call(m, [first, args[1]]),
        (Math::NMax, _) => MAX_NUMBER.call(m, [first, args[1]]),
        (Math::NClamp, _) => {
            let raised = MAX_NUMBER.call(m, [first, args[1]]);
            MIN_NUMBER.call(m, [raised, args[2]])
        }
        // WGSL's own keeps a subnormal result, and leaves one that is too large open.
        (Math::QuantizeToF16, _) => QUANTIZE.call(m, [first]),
        (Math::MultiplyHigh, _) => multiply_high(m, first, args[1]),
        (Math::Normalize | Math::Reflect | Math::Refract | Math::FaceForward, _) => geometry_of_vectors(m, math, args)?,
        (_, operand) if math.is_derivative() && operand.scalar() == Some(Scalar::F16) => {
            let wide = m.convert(first, operand.with_scalar(Scalar::F32));
            let result = m.math(math, &[wide]);
            m.convert(result, ty)
        }
        _ => return None,
    })
}
