//! Finds the texel that a sampler with `nearest` filters would read, for a target that cannot sample integers.
//!
//! A shader cannot ask a sampler for its state, so the host gives that in a uniform buffer.

use spirea_ir::{Binary, Math, Module, Op, Scalar, Type, Value};

use crate::helper::{Helper, named};
use crate::resource::{Field, block_type};

const STATE: [Field; 3] =
    [("address_modes", Scalar::U32.times(3), 0), ("min_lod", Type::F32, 12), ("max_lod", Type::F32, 16)];

/// Address modes, by Vulkan's numbers. Any other clamps to the edge.
const REPEAT: u32 = 0;
const MIRRORED_REPEAT: u32 = 1;

pub fn state_type(m: &mut Module) -> Type {
    block_type(m, "SamplerState", &STATE)
}

fn read_state(m: &mut Module, state: Value, field: u32) -> Value {
    let place = m.member(state, field);
    m.load(place)
}

/// The level of detail, from the gradients of the coordinate and the `size` of level 0.
pub fn level_of_detail(m: &mut Module, gradients: [Value; 2], size: Value) -> Value {
    let size = m.convert(size, m.ty(gradients[0]));
    named(m, "extent", size);
    let [across, down] = gradients.map(|gradient| {
        let texels = m.binary(Binary::Multiply, gradient, size);
        m.emit(Op::Math(Math::Length), Type::F32, &[texels])
    });
    let longest = m.math(Math::Max, &[across, down]);
    named(m, "footprint", longest);
    // The logarithm of 0 need not be below every other.
    let least = m.number(Type::F32, f32::MIN_POSITIVE.into());
    let positive = m.math(Math::Max, &[longest, least]);
    m.math(Math::Log2, &[positive])
}

/// Which of `count` levels is nearest to a level of detail.
pub fn level(m: &mut Module, state: Value, detail: Value, count: Value) -> Value {
    let [least, most] = [1, 2].map(|field| read_state(m, state, field));
    let clamped = m.math(Math::Clamp, &[detail, least, most]);
    named(m, "lod", clamped);
    let lowered = m.binary_with(Binary::Subtract, clamped, 0.5);
    let rounded = m.math(Math::Ceil, &[lowered]);
    let level = m.convert(rounded, Type::I32);
    let level = clamp_index(m, level, count);
    named(m, "level", level)
}

/// The nearest to `index` of the numbers below `count`.
pub fn clamp_index(m: &mut Module, index: Value, count: Value) -> Value {
    let ty = m.ty(index).with_scalar(Scalar::I32);
    let [index, count] = [index, count].map(|it| m.bitcast(it, ty));
    let last = m.binary_with(Binary::Subtract, count, 1);
    let first = m.number(ty, 0.0);
    let raised = m.math(Math::Max, &[index, first]);
    m.math(Math::Min, &[raised, last])
}

/// The texel at a normalized `position`, and perhaps an `offset` from there, in a level of this `size`.
pub fn texel(m: &mut Module, state: Value, position: Value, offset: Option<Value>, size: Value) -> Value {
    let ty = m.ty(position).with_scalar(Scalar::I32);
    let extent = m.convert(size, m.ty(position));
    let scaled = m.binary(Binary::Multiply, position, extent);
    let whole = m.math(Math::Floor, &[scaled]);
    let texel = m.convert(whole, ty);
    let moved = offset.map_or(texel, |offset| m.binary(Binary::Add, texel, offset));
    let modes = read_state(m, state, 0);
    let arguments = [moved, m.bitcast(size, ty), m.slice(modes, 0, ty.components())];
    WRAP.call(m, arguments)
}

const WRAP: Helper<3> = Helper {
    name: "wrap",
    comment: "Mode 0 repeats, 1 mirrors, and any other clamps to the edge.",
    params: ["texel", "size", "mode"],
    body: |m, [texel, size, mode]| {
        let period = m.binary_with(Binary::Multiply, size, 2);
        named(m, "period", period);
        // `Remainder` takes the sign of a negative texel.
        let signed = m.binary(Binary::Remainder, texel, period);
        let positive = m.binary(Binary::Add, signed, period);
        let phase = m.binary(Binary::Remainder, positive, period);
        named(m, "phase", phase);
        let repeated = m.binary(Binary::Remainder, phase, size);
        let last = m.binary_with(Binary::Subtract, period, 1);
        let backwards = m.binary(Binary::Subtract, last, phase);
        let mirrored = m.math(Math::Min, &[phase, backwards]);
        let clamped = clamp_index(m, texel, size);
        [(MIRRORED_REPEAT, mirrored), (REPEAT, repeated)].into_iter().fold(clamped, |otherwise, (number, wrapped)| {
            let is_it = m.binary_with(Binary::Equal, mode, number);
            m.select(is_it, wrapped, otherwise)
        })
    },
};
