//! GLSL's functions on the bits of integers, from shifts and masks. Each takes scalars and vectors of any width.

use spirea_ir::Binary::{Add, And, Equal, Or, ShiftLeft, ShiftRight, Subtract, Xor};
use spirea_ir::{Kind, Module, Scalar, Type, Value};

use crate::helper::{Helper, named};

fn width(m: &Module, value: Value) -> u32 {
    m.ty(value).scalar().map_or(32, |scalar| scalar.bits.into())
}

/// The low `run` bits of every `2 * run`, as `0x0f0f0f0f` is for 4.
fn alternate_runs(m: &mut Module, ty: Type, run: u32) -> Value {
    let mask = m.constant(ty.scalar().unwrap_or(Scalar::U32), u64::MAX / ((1 << run) + 1));
    m.splat(mask, ty.components())
}

/// Has `join` combine each run of bits with its neighbour, for runs of 1, 2, 4 and so on. Both come in the lower's place.
fn by_halves(m: &mut Module, x: Value, join: fn(&mut Module, [Value; 2], u32) -> Value) -> Value {
    let mut bits = m.with_kind(x, Kind::Unsigned);
    for run in (0..width(m, x).ilog2()).map(|step| 1 << step) {
        let mask = alternate_runs(m, m.ty(bits), run);
        let lowered = m.binary_with(ShiftRight, bits, run);
        let halves = [bits, lowered].map(|it| m.binary(And, it, mask));
        bits = join(m, halves, run);
        named(m, &format!("by_{}", 2 * run), bits);
    }
    m.bitcast(bits, m.ty(x))
}

pub const BIT_COUNT: Helper<1> = Helper {
    name: "bit_count",
    comment: "",
    params: ["x"],
    body: |m, [x]| by_halves(m, x, |m, [low, high], _| m.binary(Add, low, high)),
};

pub const BIT_REVERSE: Helper<1> = Helper {
    name: "bit_reverse",
    comment: "",
    params: ["x"],
    body: |m, [x]| {
        by_halves(m, x, |m, [low, high], run| {
            let raised = m.binary_with(ShiftLeft, low, run);
            m.binary(Or, raised, high)
        })
    },
};

/// Of a negative number, the highest bit that is clear.
pub const FIND_MSB: Helper<1> = Helper {
    name: "find_msb",
    comment: "",
    params: ["x"],
    body: |m, [x]| {
        let mut filled = x;
        if m.ty(x).kind() == Some(Kind::Signed) {
            let sign = m.binary_with(ShiftRight, x, width(m, x) - 1);
            filled = m.binary(Xor, x, sign);
        }
        for step in 0..width(m, x).ilog2() {
            let lowered = m.binary_with(ShiftRight, filled, 1 << step);
            filled = m.binary(Or, filled, lowered);
            named(m, "filled", filled);
        }
        let count = BIT_COUNT.call(m, [filled]);
        m.binary_with(Subtract, count, 1)
    },
};

pub const FIND_LSB: Helper<1> = Helper {
    name: "find_lsb",
    comment: "",
    params: ["x"],
    body: |m, [x]| {
        let bits = m.with_kind(x, Kind::Unsigned);
        let before = m.binary_with(Subtract, bits, 1);
        let negated = m.not(before);
        let lowest = m.binary(And, bits, negated);
        let found = FIND_MSB.call(m, [lowest]);
        m.bitcast(found, m.ty(x))
    },
};

/// `offset` and `count` are `u32`s.
pub const EXTRACT_BITS: Helper<3> = Helper {
    name: "extract_bits",
    comment: "",
    params: ["x", "offset", "count"],
    body: |m, [x, offset, count]| {
        let unused = unused_bits(m, x, count);
        let above = m.binary(Subtract, unused, offset);
        let [above, unused] = [above, unused].map(|it| m.splat(it, m.ty(x).components()));
        let raised = m.binary(ShiftLeft, x, above);
        let field = m.binary(ShiftRight, raised, unused);
        let zero = m.zero(m.ty(x));
        unless_empty(m, count, field, zero)
    },
};

/// `offset` and `count` are `u32`s.
pub const INSERT_BITS: Helper<4> = Helper {
    name: "insert_bits",
    comment: "",
    params: ["x", "field", "offset", "count"],
    body: |m, [x, field, offset, count]| {
        let ty = m.ty(x);
        let ones = m.constant(Scalar { kind: Kind::Unsigned, bits: width(m, x) as u8 }, u64::MAX);
        let unused = unused_bits(m, x, count);
        let low = m.binary(ShiftRight, ones, unused);
        let mask = m.binary(ShiftLeft, low, offset);
        let mask = m.splat(mask, ty.components());
        let mask = m.bitcast(mask, ty);
        named(m, "mask", mask);
        let offset = m.splat(offset, ty.components());
        let placed = m.binary(ShiftLeft, field, offset);
        let others = m.not(mask);
        let (kept, new) = (m.binary(And, x, others), m.binary(And, placed, mask));
        let whole = m.binary(Or, kept, new);
        unless_empty(m, count, whole, x)
    },
};

fn unused_bits(m: &mut Module, x: Value, count: Value) -> Value {
    let all = m.u32(width(m, x));
    m.binary(Subtract, all, count)
}

/// A field of no bits takes a shift by the whole width, which is undefined.
fn unless_empty(m: &mut Module, count: Value, usual: Value, otherwise: Value) -> Value {
    let is_empty = m.binary_with(Equal, count, 0);
    m.select(is_empty, otherwise, usual)
}
