//! Helpers that work on the bits of numbers.

use spirea_ir::Binary::{
    Add, And, Equal, Greater, GreaterEqual, Less, Multiply, Or, ShiftLeft, ShiftRight, Subtract, Xor,
};
use spirea_ir::{Kind, Math, Module, Scalar, Value};

use crate::helper::{Helper, named};

const INFINITY: u32 = f32::INFINITY.to_bits();

/// The bits of a 32-bit float without its sign.
fn magnitude(m: &mut Module, float: Value) -> Value {
    let bits = m.with_kind(float, Kind::Unsigned);
    m.binary_with(And, bits, i32::MAX)
}

/// A driver may assume that no float is infinite or NaN, so only the bits can tell.
pub const IS_NAN: Helper<1> = Helper {
    name: "is_nan",
    comment: "",
    params: ["x"],
    body: |m, [x]| {
        let size = magnitude(m, x);
        m.binary_with(Greater, size, INFINITY)
    },
};

/// The least and the greatest of two floats, where a NaN gives way to the other.
pub const MIN_NUMBER: Helper<2> =
    Helper { name: "min_number", comment: "", params: ["x", "y"], body: |m, both| among_numbers(m, Math::Min, both) };
pub const MAX_NUMBER: Helper<2> =
    Helper { name: "max_number", comment: "", params: ["x", "y"], body: |m, both| among_numbers(m, Math::Max, both) };

fn among_numbers(m: &mut Module, choice: Math, [x, y]: [Value; 2]) -> Value {
    let numbers = [("first", x, y), ("second", y, x)].map(|(name, own, other)| {
        let wide = m.convert(own, m.ty(own).with_scalar(Scalar::F32));
        let is_nan = (IS_NAN.body)(m, [wide]);
        let number = m.select(is_nan, other, own);
        named(m, name, number)
    });
    m.math(choice, &numbers)
}

pub const IS_INF: Helper<1> = Helper {
    name: "is_inf",
    comment: "",
    params: ["x"],
    body: |m, [x]| {
        let size = magnitude(m, x);
        m.binary_with(Equal, size, INFINITY)
    },
};

/// SPIR-V's rounding to 16 bits, from one that holds only for results that are normal and finite.
pub const QUANTIZE: Helper<1> = Helper { name: "quantize", comment: "", params: ["x"], body: quantize };

fn quantize(m: &mut Module, [x]: [Value; 1]) -> Value {
    const LARGEST: f64 = 65_504.0;
    const SMALLEST_NORMAL: u32 = (1.0_f32 / 16_384.0).to_bits();
    const ROUNDS_TO_INFINITY: u32 = 65_520.0_f32.to_bits();
    let size = magnitude(m, x);
    named(m, "size", size);
    let bits = m.with_kind(x, Kind::Unsigned);
    let sign = m.binary(Xor, bits, size);
    named(m, "sign_bit", sign);

    let [low, high] = [-LARGEST, LARGEST].map(|end| m.number(m.ty(x), end));
    let clamped = m.math(Math::Clamp, &[x, low, high]);
    let rounded = m.math(Math::QuantizeToF16, &[clamped]);
    let normal = m.with_kind(rounded, Kind::Unsigned);
    let is_subnormal = m.binary_with(Less, size, SMALLEST_NORMAL);
    let finite = m.select(is_subnormal, sign, normal);
    named(m, "finite", finite);

    let infinity = m.number(m.ty(size), INFINITY.into());
    let infinity_or_nan = m.math(Math::Max, &[size, infinity]);
    let signed = m.binary(Or, sign, infinity_or_nan);
    let overflows = m.binary_with(GreaterEqual, size, ROUNDS_TO_INFINITY);
    let result = m.select(overflows, signed, finite);
    m.bitcast(result, m.ty(x))
}

/// The high half of the full product of two unsigned integers, by long multiplication of their halves.
pub(super) const MULTIPLY_HIGH: Helper<2> =
    Helper { name: "multiply_high", comment: "", params: ["a", "b"], body: multiply_high };

fn multiply_high(m: &mut Module, factors: [Value; 2]) -> Value {
    let half = m.ty(factors[0]).scalar().map_or(0, |scalar| scalar.bits / 2);
    let low = |m: &mut Module, word| m.binary_with(And, word, u32::MAX >> (32 - half));
    let high = |m: &mut Module, word| m.binary_with(ShiftRight, word, half);
    let multiply_add = |m: &mut Module, [left, right, carry]: [Value; 3]| {
        let product = m.binary(Multiply, left, right);
        m.binary(Add, product, carry)
    };
    let [[a_low, a_high], [b_low, b_high]] = factors.map(|word| [low(m, word), high(m, word)]);
    for (name, half) in [("a_low", a_low), ("a_high", a_high), ("b_low", b_low), ("b_high", b_high)] {
        named(m, name, half);
    }
    let lowest = m.binary(Multiply, a_low, b_low);
    let carry = high(m, lowest);
    let first = multiply_add(m, [a_high, b_low, carry]);
    named(m, "first", first);
    let carry = low(m, first);
    let second = multiply_add(m, [a_low, b_high, carry]);
    named(m, "second", second);
    let carries = [first, second].map(|sum| high(m, sum));
    let highest = multiply_add(m, [a_high, b_high, carries[0]]);
    m.binary(Add, highest, carries[1])
}

/// The ballot of the lanes from `first` up to, but without, `end`.
pub const LANES_BETWEEN: Helper<2> = Helper {
    name: "lanes_between",
    comment: "",
    params: ["first", "end"],
    body: |m, ends| {
        let [below_first, below_end] = ends.map(|end| lanes_below(m, end));
        let from_first = m.not(below_first);
        m.binary(And, below_end, from_first)
    },
};

fn lanes_below(m: &mut Module, end: Value) -> Value {
    let ballot = Scalar::U32.times(4);
    let starts = [0, 32, 64, 96].map(|lane| m.u32(lane));
    let starts = m.construct(ballot, &starts);
    let ends = m.binary_with(Add, starts, 32);
    let end = m.splat(end, 4);
    let clamped = m.math(Math::Clamp, &[end, starts, ends]);
    let counts = m.binary(Subtract, clamped, starts);
    named(m, "counts", counts);

    let ones = m.number(ballot, 1.0);
    let powers = m.binary(ShiftLeft, ones, counts);
    let some = m.binary(Subtract, powers, ones);
    let all = m.number(ballot, u32::MAX.into());
    let is_full = m.binary_with(Equal, counts, 32);
    let below = m.select(is_full, all, some);
    named(m, "below", below)
}
