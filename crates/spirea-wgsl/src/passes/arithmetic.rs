//! Rewrites the operations that WGSL lacks, or has for fewer types.

use super::prelude::*;

const FLOAT_MODULO: Helper = Helper {
    name: "modulo",
    text: "(x: $T, y: $T) -> $T {
    return x - y * floor(x / y);
}",
};

// A driver may assume that no float is infinite or NaN, so only the bits can tell.
const IS_NAN: Helper = Helper {
    name: "is_nan",
    text: "(x: $T) -> $B {
    return (bitcast<$U>(x) & $U(0x7fffffffu)) > $U(0x7f800000u);
}",
};

const IS_INF: Helper = Helper {
    name: "is_inf",
    text: "(x: $T) -> $B {
    return (bitcast<$U>(x) & $U(0x7fffffffu)) == $U(0x7f800000u);
}",
};

// WGSL keeps a subnormal result, and leaves one that is too large open.
const QUANTIZE: Helper = Helper {
    name: "quantize",
    text: "(x: $T) -> $T {
    let bits = bitcast<$U>(x);
    let size = bits & $U(0x7fffffffu);
    let sign = bits ^ size;
    let normal = bitcast<$U>(quantizeToF16(clamp(x, $T(-65504.0), $T(65504.0))));
    let finite = select(normal, sign, size < $U(0x38800000u));
    return bitcast<$T>(select(finite, sign | max(size, $U(0x7f800000u)), size >= $U(0x477ff000u)));
}",
};

const MULTIPLY_HIGH: Helper = Helper {
    name: "multiply_high",
    text: "(a: $T, b: $T) -> $T {
    let mask = $T(0xffffu);
    let half = $T(16u);
    let first = (a >> half) * (b & mask) + (((a & mask) * (b & mask)) >> half);
    let second = (a & mask) * (b >> half) + (first & mask);
    return (a >> half) * (b >> half) + (first >> half) + (second >> half);
}",
};

/// By the number of columns, from 2.
const INVERSES: [&str; 3] = [
    "(m: $T) -> $T {
    return $T(m[1].y, -m[0].y, -m[1].x, m[0].x) * (1 / determinant(m));
}",
    "(m: $T) -> $T {
    let rows = $T(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    return transpose(rows) * (1 / dot(m[0], rows[0]));
}",
    "(m: $T) -> $T {
    let s = cross(m[0].xyz, m[1].xyz);
    let t = cross(m[2].xyz, m[3].xyz);
    let u = m[0].xyz * m[1].w - m[1].xyz * m[0].w;
    let v = m[2].xyz * m[3].w - m[3].xyz * m[2].w;
    let rows = $T(
        vec4(cross(m[1].xyz, v) + t * m[1].w, -dot(m[1].xyz, t)),
        vec4(cross(v, m[0].xyz) - t * m[0].w, dot(m[0].xyz, t)),
        vec4(cross(m[3].xyz, u) + s * m[3].w, -dot(m[3].xyz, s)),
        vec4(cross(u, m[2].xyz) - s * m[2].w, dot(m[2].xyz, s)),
    );
    return transpose(rows) * (1 / (dot(s, v) + dot(t, u)));
}",
];

pub(super) fn lower_arithmetic(m: &mut Module, cx: &mut Context<'_>) -> Result {
    if !m.has(Has::UNUSUAL_ARITHMETIC) {
        return Ok(());
    }
    for root in m.roots() {
        m.rewrite(root, |m, value| match m.op(value) {
            Op::Math(Math::QuantizeToF16) if root == m.overrides => Edit::Replace(quantize_override(m, value)),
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
fn lower(m: &mut Module, cx: &mut Context<'_>, value: Value) -> Option<Value> {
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

fn transposed(m: &Module, matrix: Value) -> Option<Value> {
    (m.op(matrix) == Op::Math(Math::Transpose) && m[matrix].name == Name::NONE).then(|| m.arg(matrix, 0))
}

/// HLSL's matrices arrive transposed, with each product reversed to match. This undoes both.
fn without_transposes(m: &mut Module, ty: Type, [left, right]: [Value; 2]) -> Option<Value> {
    let other_side = |value| transposed(m, value).or(matches!(m.ty(value), Type::Vector(..)).then_some(value));
    transposed(m, left).or(transposed(m, right))?;
    let factors = [other_side(right)?, other_side(left)?];
    let Type::Matrix { scalar, columns, rows } = ty else {
        return Some(m.emit(Op::Binary(Binary::Multiply), ty, &factors));
    };
    let product = m.emit(Op::Binary(Binary::Multiply), Type::Matrix { scalar, columns: rows, rows: columns }, &factors);
    Some(m.emit(Op::Math(Math::Transpose), ty, &[product]))
}

/// A NaN differs from everything, but Chrome's `!=` is false for one. `x != x` is a common test for NaN.
fn unordered_not_equal(m: &mut Module, ty: Type, [left, right]: [Value; 2]) -> Option<Value> {
    (m.ty(left).kind() == Some(Kind::Float)).then(|| {
        let is_equal = m.binary(Binary::Equal, left, right);
        m.emit(Op::Not, ty, &[is_equal])
    })
}

/// Written out for integers, since an override's expression cannot call a function.
fn modulo(m: &mut Module, [left, right]: [Value; 2]) -> Value {
    let ty = m.ty(left);
    if !ty.is_integer() {
        return FLOAT_MODULO.call(m, ty, &[left, right]);
    }
    let remainder = m.binary(Binary::Remainder, left, right);
    let differs_in_sign = if m.literal_numbers(right).is_some_and(|it| it.iter().all(|&it| it > 0.0)) {
        m.binary_with(Binary::Less, remainder, 0)
    } else {
        let signs = m.binary(Binary::Xor, remainder, right);
        let (differ, is_inexact) =
            (m.binary_with(Binary::Less, signs, 0), m.binary_with(Binary::NotEqual, remainder, 0));
        m.binary(Binary::And, differ, is_inexact)
    };
    let wrapped = m.binary(Binary::Add, remainder, right);
    m.select(differs_in_sign, wrapped, remainder)
}

/// As an index into the pair, which is still an expression.
fn select_composite(m: &mut Module, [condition, if_true, if_false]: [Value; 3]) -> Value {
    let pair = m.types.array(m.ty(if_true), Length::Fixed(2));
    let (pair, index) = (m.construct(pair, &[if_false, if_true]), m.convert(condition, Type::U32));
    m.extract(pair, index)
}

fn lower_math(m: &mut Module, math: Math, ty: Type, args: &[Value]) -> Option<Value> {
    let first = args[0];
    Some(match (math, m.ty(first)) {
        (Math::Transpose, _) => transposed(m, first)?,
        (Math::Inverse, Type::Matrix { columns, .. }) => {
            Helper { name: "inverse", text: INVERSES[usize::from(columns) - 2] }.call(m, ty, args)
        }
        (Math::OuterProduct, column) => m.construct_with(ty, |m, index| {
            let factor = m.extract(args[1], index);
            m.emit(Op::Binary(Binary::Multiply), column, &[first, factor])
        }),
        (Math::IsNan | Math::IsInf, operand) => {
            let wide = m.convert(first, operand.with_scalar(Scalar::F32));
            if math == Math::IsNan { IS_NAN } else { IS_INF }.call(m, ty, &[wide])
        }
        (Math::QuantizeToF16, _) => QUANTIZE.call(m, ty, args),
        (Math::MultiplyHigh, _) => multiply_high(m, first, args[1]),
        (Math::Normalize, Type::Scalar(_)) => m.math(Math::Sign, args),
        (Math::Reflect | Math::Refract | Math::FaceForward, Type::Scalar(scalar)) => {
            let vector_count = if math == Math::FaceForward { 3 } else { 2 };
            let widen = |(index, &arg)| if index < vector_count { m.resize(arg, 2) } else { m.convert(arg, ty) };
            let widened: Values = args.iter().enumerate().map(widen).collect();
            let result = m.emit(Op::Math(math), scalar.times(2), &widened);
            m.part(result, 0)
        }
        (Math::Refract, Type::Vector(scalar, _)) if m.ty(args[2]) != Type::Scalar(scalar) => {
            let ratio = m.convert(args[2], Type::Scalar(scalar));
            m.math(math, &[first, args[1], ratio])
        }
        (_, operand) if math.is_derivative() && operand.scalar() == Some(Scalar::F16) => {
            let wide = m.convert(first, operand.with_scalar(Scalar::F32));
            let result = m.math(math, &[wide]);
            m.convert(result, ty)
        }
        _ => return None,
    })
}

/// A negative factor is 2^32 less than its bits say, which takes the other factor off the high half.
fn multiply_high(m: &mut Module, left: Value, right: Value) -> Value {
    let (ty, bits) = (m.ty(left), [left, right].map(|it| m.with_kind(it, Kind::Unsigned)));
    let unsigned = MULTIPLY_HIGH.call(m, ty.with_kind(Kind::Unsigned), &bits);
    if ty.kind() == Some(Kind::Unsigned) {
        return unsigned;
    }
    let high = m.bitcast(unsigned, ty);
    [(left, right), (right, left)].into_iter().fold(high, |high, (factor, other)| {
        let sign = m.binary_with(Binary::ShiftRight, factor, 31);
        let excess = m.binary(Binary::And, sign, other);
        m.binary(Binary::Subtract, high, excess)
    })
}
