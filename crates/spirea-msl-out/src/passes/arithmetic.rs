//! Rewrites the operations that MSL lacks, or has for fewer types.
//!
//! Metal's compiler assumes by default that no float is infinite or NaN, so the tests for those go by the bits.

use spirea_back::helper::{Helper, named};
use spirea_back::lower::arithmetic::{
    INVERSE, IS_INF, IS_NAN, MAX_NUMBER, MIN_NUMBER, QUANTIZE, geometry_of_vectors, modulo, outer_product, remainder,
    transposed, without_transposes,
};
use spirea_ir::{Binary, Edit, Effects, Has, Inst, Kind, Math, Module, Op, Scalar, Type, Value};

pub(super) fn lower_arithmetic(m: &mut Module) {
    for root in m.roots() {
        let is_constant = root == m.overrides;
        m.rewrite(root, |m, value| {
            let Inst { op, ty, .. } = m[value];
            let lowered = match op {
                Op::Binary(op) => lower_binary(m, op, ty, value),
                Op::Math(Math::QuantizeToF16) if is_constant => Some(quantize_constant(m, m.arg(value, 0))),
                Op::Math(math) => lower_math(m, math, ty, value),
                // As a cast of bits, it folds with those around it.
                Op::Convert if changes_only_sign(m.ty(m.arg(value, 0)), ty) => Some(m.bitcast(m.arg(value, 0), ty)),
                Op::Select => lower_select(m, ty, m.first_args(value), is_constant),
                _ => None,
            };
            lowered.map_or(Edit::Keep, Edit::Replace)
        });
    }
}

fn changes_only_sign(from: Type, to: Type) -> bool {
    from.is_integer() && to.is_integer() && from.with_kind(Kind::Unsigned) == to.with_kind(Kind::Unsigned)
}

#[inline]
fn lower_binary(m: &mut Module, op: Binary, ty: Type, value: Value) -> Option<Value> {
    let operands @ [left, right] = m.first_args(value);
    let is_signed = ty.kind() == Some(Kind::Signed);
    match op {
        Binary::Multiply if m.has(Has::TRANSPOSE) => without_transposes(m, ty, operands),
        // `%` is undefined for a negative operand.
        Binary::Remainder if is_signed => Some(remainder(m, operands)),
        Binary::Modulo if is_signed => {
            let mut result = Value::NONE;
            let steps = m.block(|m| result = modulo(m, operands));
            m.rewrite(steps, |m, step| match m.op(step) {
                Op::Binary(Binary::Remainder) => Edit::Replace(remainder(m, m.first_args(step))),
                _ => Edit::Keep,
            });
            m.splice(steps);
            Some(m.resolve(result))
        }
        Binary::Modulo => Some(modulo(m, operands)),
        Binary::ShiftLeft | Binary::ShiftRight
            if ty.components() > 1 && m.ty(right) != ty.with_kind(Kind::Unsigned) =>
        {
            let distance = m.convert(right, ty.with_kind(Kind::Unsigned));
            Some(m.binary(op, left, distance))
        }
        _ => None,
    }
}

/// A constant at program scope cannot call a function. `?:` cannot choose between objects in two address spaces.
fn lower_select(m: &mut Module, ty: Type, operands: [Value; 3], is_constant: bool) -> Option<Value> {
    let [condition, sides @ ..] = operands;
    if is_constant && m.ty(condition) != Type::BOOL {
        return Some(m.construct_with(ty, |m, index| {
            let [condition, if_true, if_false] = operands.map(|it| m.extract(it, index));
            m.select(condition, if_true, if_false)
        }));
    }
    (!ty.is_scalar_or_vector() && ty != Type::Address).then(|| {
        let [if_true, if_false] = sides.map(|side| m.call_intrinsic("$T($0)", Effects::empty(), ty, &[side]));
        m.select(condition, if_true, if_false)
    })
}

fn quantize_constant(m: &mut Module, x: Value) -> Value {
    const SMALLEST_NORMAL: f64 = 1.0 / 16_384.0;
    let rounded = m.math(Math::QuantizeToF16, &[x]);
    let (is_below, is_above) =
        (m.binary_with(Binary::Less, x, SMALLEST_NORMAL), m.binary_with(Binary::Greater, x, -SMALLEST_NORMAL));
    let is_subnormal = m.binary(Binary::And, is_below, is_above);
    let zero = m.zero(m.ty(x));
    m.select(is_subnormal, zero, rounded)
}

fn lower_math(m: &mut Module, math: Math, ty: Type, value: Value) -> Option<Value> {
    let [x, y, z] = m.first_args(value);
    let operand = m.ty(x);
    Some(match math {
        Math::Transpose => transposed(m, x)?,
        Math::Inverse => INVERSE.call(m, [x]),
        Math::OuterProduct => outer_product(m, ty, x, y),
        Math::IsNan | Math::IsInf => {
            let wide = m.convert(x, operand.with_scalar(Scalar::F32));
            if math == Math::IsNan { IS_NAN } else { IS_INF }.call(m, [wide])
        }
        Math::NMin => MIN_NUMBER.call(m, [x, y]),
        Math::NMax => MAX_NUMBER.call(m, [x, y]),
        Math::NClamp => {
            let raised = MAX_NUMBER.call(m, [x, y]);
            MIN_NUMBER.call(m, [raised, z])
        }
        Math::QuantizeToF16 => QUANTIZE.call(m, [x]),
        Math::Normalize | Math::Reflect | Math::Refract | Math::FaceForward => {
            geometry_of_vectors(m, math, &m.arg_list(value))?
        }
        Math::Length | Math::Distance if operand == ty => {
            let difference = y.get().map_or(x, |y| m.binary(Binary::Subtract, x, y));
            m.math(Math::Abs, &[difference])
        }
        Math::Dot if ty.is_integer() => {
            let products = m.binary(Binary::Multiply, x, y);
            m.components(products).into_iter().reduce(|sum, it| m.binary(Binary::Add, sum, it))?
        }
        Math::Sign if ty.is_integer() => {
            let [low, high] = [-1.0, 1.0].map(|it| m.number(ty, it));
            m.math(Math::Clamp, &[x, low, high])
        }
        Math::Radians => m.binary_with(Binary::Multiply, x, 1_f64.to_radians()),
        Math::Degrees => m.binary_with(Binary::Multiply, x, 1_f64.to_degrees()),
        // The precise forms take only floats.
        Math::Tanh | Math::Atan2 if operand.scalar() == Some(Scalar::F16) => {
            let wide: Vec<_> = m.arg_list(value).iter().map(|&it| m.convert(it, ty.with_scalar(Scalar::F32))).collect();
            let result = m.math(math, &wide);
            m.convert(result, ty)
        }
        Math::ModfFraction => FRACTION.call(m, [x]),
        Math::FrexpFraction => SIGNIFICAND.call(m, [x]),
        Math::FrexpExponent => EXPONENT.call(m, [x]),
        Math::Ldexp if m.ty(y).scalar() != Some(Scalar::I32) => {
            let exponent = m.convert(y, ty.with_scalar(Scalar::I32));
            m.math(math, &[x, exponent])
        }
        Math::FindLsb => FIND_LSB.call(m, [x]),
        Math::FindMsb => FIND_MSB.call(m, [x]),
        _ => return None,
    })
}

/// Calls a function that leaves a second result of `ty` in a variable. Gives both.
fn with_second_result(m: &mut Module, function: &'static str, x: Value, ty: Type) -> [Value; 2] {
    let second = m.named_local("rest", ty);
    let first = m.call_intrinsic(function, Effects::WRITES, m.ty(x), &[x, second]);
    [named(m, "fraction", first), m.load(second)]
}

fn frexp(m: &mut Module, x: Value) -> [Value; 2] {
    with_second_result(m, "frexp", x, m.ty(x).with_scalar(Scalar::I32))
}

const FRACTION: Helper<1> = Helper {
    name: "modf_fraction",
    comment: "",
    params: ["x"],
    body: |m, [x]| with_second_result(m, "modf", x, m.ty(x))[0],
};
const SIGNIFICAND: Helper<1> =
    Helper { name: "frexp_fraction", comment: "", params: ["x"], body: |m, [x]| frexp(m, x)[0] };
const EXPONENT: Helper<1> =
    Helper { name: "frexp_exponent", comment: "", params: ["x"], body: |m, [x]| frexp(m, x)[1] };

const FIND_LSB: Helper<1> = Helper {
    name: "find_lsb",
    comment: "",
    params: ["x"],
    body: |m, [x]| {
        let ty = m.ty(x);
        let zeros = m.call_intrinsic("ctz", Effects::empty(), ty, &[x]);
        let (is_zero, zero) = (m.binary_with(Binary::Equal, x, 0), m.zero(ty));
        let none = m.not(zero);
        m.select(is_zero, none, zeros)
    },
};

/// Of a negative number, the highest bit that is clear.
const FIND_MSB: Helper<1> = Helper {
    name: "find_msb",
    comment: "",
    params: ["x"],
    body: |m, [mut x]| {
        let ty = m.ty(x);
        let top = ty.scalar().map_or(31, |scalar| scalar.bits - 1);
        if ty.kind() == Some(Kind::Signed) {
            let sign = m.binary_with(Binary::ShiftRight, x, top);
            x = m.binary(Binary::Xor, x, sign);
        }
        let zeros = m.call_intrinsic("clz", Effects::empty(), ty, &[x]);
        let top = m.number(ty, top.into());
        m.binary(Binary::Subtract, top, zeros)
    },
};
