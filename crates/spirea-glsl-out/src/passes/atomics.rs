//! Atomics. GLSL's functions take the type of their memory, so a loop does what the value's type alone can say.

use spirea_ir::{Atomic, Binary, BuiltIn, Effects, Kind, Math, Module, Op, Ordering, Stage, Type, Value, Values};

use super::built_ins::predeclared;
use crate::context::Context;
use crate::features::Feature;

/// The operands that name a number in memory or a texel, and its type.
struct Memory {
    operands: Values,
    is_texel: bool,
    ty: Type,
}

impl Memory {
    fn apply(&self, m: &mut Module, op: Atomic, values: &[Value]) -> Value {
        let names = match op {
            Atomic::Load | Atomic::Add | Atomic::Subtract => ["atomicAdd", "imageAtomicAdd"],
            Atomic::Store | Atomic::Exchange => ["atomicExchange", "imageAtomicExchange"],
            Atomic::CompareExchange => ["atomicCompSwap", "imageAtomicCompSwap"],
            Atomic::Min => ["atomicMin", "imageAtomicMin"],
            Atomic::Max => ["atomicMax", "imageAtomicMax"],
            Atomic::And => ["atomicAnd", "imageAtomicAnd"],
            Atomic::Or => ["atomicOr", "imageAtomicOr"],
            Atomic::Xor => ["atomicXor", "imageAtomicXor"],
        };
        let mut operands = self.operands.clone();
        operands.extend(values.iter().map(|&value| m.bitcast(value, self.ty)));
        m.call_intrinsic(names[usize::from(self.is_texel)], Effects::all(), self.ty, &operands)
    }

    /// Adding -0 changes no float.
    fn load(&self, m: &mut Module) -> Value {
        let nothing = m.number(self.ty, -0.0);
        self.apply(m, Atomic::Load, &[nothing])
    }

    /// Tries until no other invocation has come between. A helper's atomics give undefined values, so it tries once.
    fn update(&self, m: &mut Module, cx: &Context, op: Atomic, operand: Value) -> Value {
        let seen = m.named_local("seen", self.ty);
        let first = self.load(m);
        m.store(seen, first);
        m.repeat(|m, repeat| {
            let expected = m.load(seen);
            let old = m.bitcast(expected, m.ty(operand));
            let new = match op {
                Atomic::Min => m.math(Math::Min, &[old, operand]),
                Atomic::Max => m.math(Math::Max, &[old, operand]),
                _ => m.binary(Binary::Add, old, operand),
            };
            let found = self.apply(m, Atomic::CompareExchange, &[expected, new]);
            let mut is_done = m.binary(Binary::Equal, found, expected);
            if m.entry_points[0].stage == Stage::Fragment && cx.features.has(Feature::Helpers) {
                let is_helper = predeclared(m, BuiltIn::HelperInvocation);
                let is_helper = m.load(is_helper);
                is_done = m.binary(Binary::Or, is_done, is_helper);
            }
            m.if_then(is_done, |m| m.statement(Op::Break(repeat), &[]));
            m.store(seen, found);
        });
        m.load(seen)
    }
}

pub(super) fn lower_atomic(m: &mut Module, cx: &mut Context, op: Atomic, ordering: Ordering, value: Value) -> Value {
    let [place, operand, comparator] = m.first_args(value);
    let is_texel = m.op(place) == Op::Texel;
    let operands = if is_texel { m.arg_list(place) } else { [place][..].into() };
    let memory = Memory { operands, is_texel, ty: m.ty(place) };
    require(m, cx, op, &memory);
    if ordering == Ordering::AcquireRelease {
        cx.features.need(m, Feature::MemoryBarriers);
    }
    let fence = |m: &mut Module| {
        if ordering == Ordering::AcquireRelease {
            m.call_intrinsic("memoryBarrier", Effects::all(), Type::Void, &[]);
        }
    };
    fence(m);
    let is_foreign = m.ty(operand) != memory.ty;
    let old = match op {
        Atomic::Load => memory.load(m),
        Atomic::CompareExchange => memory.apply(m, op, &[comparator, operand]),
        Atomic::Min | Atomic::Max if is_foreign => memory.update(m, cx, op, operand),
        Atomic::Add if is_foreign && !m.ty(operand).is_integer() => memory.update(m, cx, op, operand),
        Atomic::Subtract => {
            let negated = m.negate(operand);
            memory.apply(m, op, &[negated])
        }
        _ => memory.apply(m, op, &[operand]),
    };
    fence(m);
    if op == Atomic::Store { Value::NONE } else { m.bitcast(old, m.ty(value)) }
}

fn require(m: &mut Module, cx: &mut Context, op: Atomic, memory: &Memory) {
    let Some(scalar) = memory.ty.scalar() else { return };
    let feature = match (scalar.kind, scalar.bits, op) {
        (Kind::Float, 16, _) | (Kind::Float, _, Atomic::Min | Atomic::Max) => Feature::MoreFloatAtomics,
        (Kind::Float, _, Atomic::Exchange | Atomic::Store) if memory.is_texel && !cx.is_vulkan() => {
            Feature::FloatExchange
        }
        (Kind::Float, ..) => Feature::FloatAtomics,
        (_, 32, _) => return,
        (_, 64, _) => Feature::Int64Atomics,
        _ => Feature::NarrowAtomics,
    };
    cx.features.need(m, feature);
}
