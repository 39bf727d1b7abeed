//! GLSL's functions that pack floats and take them apart, from their bits.

use spirea_ir::Binary::{Add, And, Divide, Greater, GreaterEqual, Less, Multiply, Or, ShiftLeft, ShiftRight, Subtract};
use spirea_ir::{Kind, Math, Module, Scalar, Value, Values};

use crate::helper::{Helper, named};

const FRACTION_BITS: u32 = 23;
/// How many more bits of fraction a 32-bit float has than a 16-bit one.
const EXTRA_BITS: u32 = 13;
/// The difference between their exponents' biases, in a 32-bit float's place.
const REBIAS: u32 = (127 - 15) << FRACTION_BITS;
const HALF_INFINITY: u32 = 0x7c00;
/// The subnormal 16-bit floats are the multiples of the inverse of this.
const HALF_STEPS: u32 = 1 << 24;

/// Builds one of the functions that pack a vector into a word, or unpack one. `None` for any other function.
pub fn packing(m: &mut Module, math: Math, operand: Value) -> Option<Value> {
    const fn helper(name: &'static str, body: fn(&mut Module, [Value; 1]) -> Value) -> Helper<1> {
        Helper { name, comment: "", params: ["x"], body }
    }
    let helper = match math {
        Math::PackSnorm4x8 | Math::PackSnorm2x16 => helper("pack_snorm", |m, [x]| pack(m, x, Kind::Signed)),
        Math::PackUnorm4x8 | Math::PackUnorm2x16 => helper("pack_unorm", |m, [x]| pack(m, x, Kind::Unsigned)),
        Math::UnpackSnorm4x8 => helper("unpack_snorm8", |m, [x]| unpack(m, x, Kind::Signed, 4)),
        Math::UnpackSnorm2x16 => helper("unpack_snorm16", |m, [x]| unpack(m, x, Kind::Signed, 2)),
        Math::UnpackUnorm4x8 => helper("unpack_unorm8", |m, [x]| unpack(m, x, Kind::Unsigned, 4)),
        Math::UnpackUnorm2x16 => helper("unpack_unorm16", |m, [x]| unpack(m, x, Kind::Unsigned, 2)),
        Math::PackHalf2x16 => helper("pack_half", pack_halves),
        Math::UnpackHalf2x16 => helper("unpack_half", unpack_halves),
        _ => return None,
    };
    Some(helper.call(m, [operand]))
}

/// The integer that stands for 1 in each of `count` fields of a word.
fn unit(kind: Kind, count: u32) -> u32 {
    (1 << (32 / count - u32::from(kind == Kind::Signed))) - 1
}

/// The word whose fields are the components of `fields`, which have no higher bits.
fn join(m: &mut Module, fields: Value) -> Value {
    named(m, "fields", fields);
    let fields = m.components(fields);
    let width = 32 / fields.len() as u32;
    (1..).zip(&fields[1..]).fold(fields[0], |word, (index, &field)| {
        let placed = m.binary_with(ShiftLeft, field, index * width);
        m.binary(Or, word, placed)
    })
}

fn split(m: &mut Module, word: Value, kind: Kind, count: u32) -> Value {
    let width = 32 / count;
    let word = m.with_kind(word, kind);
    let words = m.splat(word, count);
    let above: Values = (1..=count).map(|end| m.u32(32 - end * width)).collect();
    let above = m.construct(Scalar::U32.times(count), &above);
    let raised = m.binary(ShiftLeft, words, above);
    let fields = m.binary_with(ShiftRight, raised, 32 - width);
    named(m, "fields", fields)
}

fn pack(m: &mut Module, x: Value, kind: Kind) -> Value {
    let (ty, count) = (m.ty(x), m.ty(x).components());
    let [low, high] = [if kind == Kind::Signed { -1.0 } else { 0.0 }, 1.0].map(|end| m.number(ty, end));
    let clamped = m.math(Math::Clamp, &[x, low, high]);
    let scaled = m.binary_with(Multiply, clamped, unit(kind, count));
    let rounded = m.math(Math::RoundEven, &[scaled]);
    let whole = m.convert(rounded, ty.with_kind(kind));
    let bits = m.with_kind(whole, Kind::Unsigned);
    let fields = m.binary_with(And, bits, unit(Kind::Unsigned, count));
    join(m, fields)
}

fn unpack(m: &mut Module, word: Value, kind: Kind, count: u32) -> Value {
    let fields = split(m, word, kind, count);
    let whole = m.convert(fields, Scalar::F32.times(count));
    let scaled = m.binary_with(Divide, whole, unit(kind, count));
    let least = m.number(m.ty(scaled), -1.0);
    if kind == Kind::Signed { m.math(Math::Max, &[scaled, least]) } else { scaled }
}

/// Rounds to the nearest, and a tie to the even one.
fn pack_halves(m: &mut Module, [x]: [Value; 1]) -> Value {
    let bits = m.with_kind(x, Kind::Unsigned);
    let size = m.binary_with(And, bits, i32::MAX);
    named(m, "size", size);
    let kept = m.binary_with(ShiftRight, size, EXTRA_BITS);
    let is_odd = m.binary_with(And, kept, 1);
    let raised = m.binary(Add, size, is_odd);
    let rebiased = m.binary_with(Subtract, raised, REBIAS - (1 << (EXTRA_BITS - 1)) + 1);
    let rounded = m.binary_with(ShiftRight, rebiased, EXTRA_BITS);
    let infinity = m.number(m.ty(bits), HALF_INFINITY.into());
    let normal = m.math(Math::Min, &[rounded, infinity]);

    let magnitude = m.math(Math::Abs, &[x]);
    let steps = m.binary_with(Multiply, magnitude, HALF_STEPS);
    let steps = m.math(Math::RoundEven, &[steps]);
    let subnormal = m.convert(steps, m.ty(bits));
    let is_subnormal = m.binary_with(Less, size, REBIAS + (1 << FRACTION_BITS));
    let number = m.select(is_subnormal, subnormal, normal);

    let is_nan = m.binary_with(Greater, size, f32::INFINITY.to_bits());
    let nan = m.number(m.ty(bits), (HALF_INFINITY | 0x200).into());
    let unsigned = m.select(is_nan, nan, number);
    let top = m.binary_with(ShiftRight, bits, 16);
    let sign = m.binary_with(And, top, 0x8000);
    let halves = m.binary(Or, sign, unsigned);
    join(m, halves)
}

fn unpack_halves(m: &mut Module, [word]: [Value; 1]) -> Value {
    let floats = Scalar::F32.times(2);
    let halves = split(m, word, Kind::Unsigned, 2);
    let size = m.binary_with(And, halves, 0x7fff);
    named(m, "size", size);
    let raised = m.binary_with(ShiftLeft, size, EXTRA_BITS);
    let [normal, special] = [REBIAS, 2 * REBIAS].map(|bias| m.binary_with(Add, raised, bias));
    let is_special = m.binary_with(GreaterEqual, size, HALF_INFINITY);
    let large = m.select(is_special, special, normal);

    let steps = m.convert(size, floats);
    let subnormal = m.binary_with(Multiply, steps, 1.0 / f64::from(HALF_STEPS));
    let subnormal = m.with_kind(subnormal, Kind::Unsigned);
    let is_subnormal = m.binary_with(Less, size, 1 << (FRACTION_BITS - EXTRA_BITS));
    let unsigned = m.select(is_subnormal, subnormal, large);

    let sign = m.binary_with(And, halves, 0x8000);
    let sign = m.binary_with(ShiftLeft, sign, 16);
    let bits = m.binary(Or, sign, unsigned);
    m.bitcast(bits, floats)
}

/// The bits of a 32-bit float, and whether it is 0 or subnormal. Vulkan lets a driver take the one for the other.
fn bits_of(m: &mut Module, x: Value) -> (Value, Value) {
    let bits = m.with_kind(x, Kind::Signed);
    let size = m.binary_with(And, bits, i32::MAX);
    (bits, m.binary_with(Less, size, 1 << FRACTION_BITS))
}

/// The two results of `frexp`, for 32-bit floats.
pub const FREXP_FRACTION: Helper<1> = Helper {
    name: "frexp_fraction",
    comment: "",
    params: ["x"],
    body: |m, [x]| {
        let (bits, is_zero) = bits_of(m, x);
        let digits = m.binary_with(And, bits, i32::MIN | ((1 << FRACTION_BITS) - 1));
        let fraction = m.binary_with(Or, digits, 0.5_f32.to_bits());
        let fraction = m.bitcast(fraction, m.ty(x));
        m.select(is_zero, x, fraction)
    },
};

pub const FREXP_EXPONENT: Helper<1> = Helper {
    name: "frexp_exponent",
    comment: "",
    params: ["x"],
    body: |m, [x]| {
        let (bits, is_zero) = bits_of(m, x);
        let top = m.binary_with(ShiftRight, bits, FRACTION_BITS);
        let biased = m.binary_with(And, top, 0xff);
        let exponent = m.binary_with(Subtract, biased, 126);
        let zero = m.zero(m.ty(exponent));
        m.select(is_zero, zero, exponent)
    },
};

/// For 32-bit floats. It takes two factors, since 2^128 is no float.
pub const LDEXP: Helper<2> = Helper {
    name: "scale_by_power",
    comment: "",
    params: ["x", "exponent"],
    body: |m, [x, exponent]| {
        let ty = m.ty(exponent);
        let [least, greatest] = [-252.0, 254.0].map(|end| m.number(ty, end));
        let exponent = m.math(Math::Clamp, &[exponent, least, greatest]);
        let first = m.binary_with(ShiftRight, exponent, 1);
        let second = m.binary(Subtract, exponent, first);
        [first, second].into_iter().fold(x, |product, part| {
            let biased = m.binary_with(Add, part, 127);
            let bits = m.binary_with(ShiftLeft, biased, FRACTION_BITS);
            let factor = m.bitcast(bits, m.ty(x));
            m.binary(Multiply, product, factor)
        })
    },
};
