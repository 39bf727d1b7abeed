//! The functions of floats that HLSL lacks, or defines in another way.

use spirea_back::helper::{Helper, named};
use spirea_ir::Binary::{Add, And, Divide, Equal, Less, Multiply, Or, ShiftLeft, ShiftRight, Subtract};
use spirea_ir::{Kind, Math, Module, Op, Value};

const fn unary(name: &'static str, body: fn(&mut Module, [Value; 1]) -> Value) -> Helper<1> {
    Helper { name, comment: "", params: ["x"], body }
}

/// `log(x + sqrt(x * x + addend))`
fn log_with_root(m: &mut Module, x: Value, addend: f64) -> Value {
    let square = m.binary(Multiply, x, x);
    let sum = m.binary_with(Add, square, addend);
    let root = m.math(Math::Sqrt, &[sum]);
    let argument = m.binary(Add, x, root);
    m.math(Math::Log, &[argument])
}

pub(super) const ACOSH: Helper<1> = unary("acosh", |m, [x]| log_with_root(m, x, -1.0));

/// A negative operand would cancel the root.
pub(super) const ASINH: Helper<1> = unary("asinh", |m, [x]| {
    let [size, sign] = [Math::Abs, Math::Sign].map(|math| m.math(math, &[x]));
    let positive = log_with_root(m, size, 1.0);
    m.binary(Multiply, sign, positive)
});

pub(super) const ATANH: Helper<1> = unary("atanh", |m, [x]| {
    let one = m.number(m.ty(x), 1.0);
    let [above, below] = [Add, Subtract].map(|op| m.binary(op, one, x));
    let ratio = m.binary(Divide, above, below);
    let log = m.math(Math::Log, &[ratio]);
    m.binary_with(Multiply, log, 0.5)
});

/// HLSL's own gives 0 where the dot product is 0.
pub(super) const FACE_FORWARD: Helper<3> = Helper {
    name: "face_forward",
    comment: "",
    params: ["normal", "incident", "reference"],
    body: |m, [normal, incident, reference]| {
        let scalar = m.ty(normal).scalar().map_or(m.ty(normal), |it| it.times(1));
        let dot = m.emit(Op::Math(Math::Dot), scalar, &[reference, incident]);
        let faces = m.binary_with(Less, dot, 0.0);
        let opposite = m.negate(normal);
        m.select(faces, normal, opposite)
    },
};

const FRACTION_BITS: u32 = 23;
const BIAS: i32 = 127;

/// The biased exponent of a 32-bit float. Direct3D takes a subnormal one, which has 0, for zero.
fn exponent_field(m: &mut Module, x: Value) -> Value {
    let bits = m.with_kind(x, Kind::Signed);
    let lowered = m.binary_with(ShiftRight, bits, FRACTION_BITS);
    let field = m.binary_with(And, lowered, 0xff);
    named(m, "field", field)
}

/// HLSL's `frexp` loses the sign, and gives a float as the exponent.
pub(super) const FREXP_EXPONENT: Helper<1> = unary("frexp_exponent", |m, [x]| {
    let field = exponent_field(m, x);
    let (is_zero, exponent) = (m.binary_with(Equal, field, 0), m.binary_with(Subtract, field, BIAS - 1));
    m.select(is_zero, field, exponent)
});

pub(super) const FREXP_FRACTION: Helper<1> = unary("frexp_fraction", |m, [x]| {
    let field = exponent_field(m, x);
    let is_zero = m.binary_with(Equal, field, 0);
    let bits = m.with_kind(x, Kind::Unsigned);
    let sign = m.binary_with(And, bits, 1u32 << 31);
    let kept = m.binary_with(And, bits, !f32::INFINITY.to_bits());
    let fraction = m.binary_with(Or, kept, 0.5f32.to_bits());
    let chosen = m.select(is_zero, sign, fraction);
    m.with_kind(chosen, Kind::Float)
});

/// HLSL's own takes one power of two, which may be infinite or inexact where the product is not.
pub(super) const LDEXP: Helper<2> = Helper {
    name: "ldexp",
    comment: "",
    params: ["x", "exponent"],
    body: |m, [x, exponent]| {
        let [least, most] = [2 * (1 - BIAS), 2 * BIAS].map(|end| m.number(m.ty(exponent), end.into()));
        let whole = m.math(Math::Clamp, &[exponent, least, most]);
        named(m, "whole", whole);
        let first = m.binary_with(ShiftRight, whole, 1);
        named(m, "first", first);
        let second = m.binary(Subtract, whole, first);
        [first, second].into_iter().fold(x, |product, half| {
            let field = m.binary_with(Add, half, BIAS);
            let bits = m.binary_with(ShiftLeft, field, FRACTION_BITS);
            let power = m.with_kind(bits, Kind::Float);
            let scaled = m.binary(Multiply, product, power);
            super::precise::keep(m, scaled)
        })
    },
};
