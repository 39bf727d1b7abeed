//! Leaves only Metal's atomics. The others retry its weak compare-exchange.
//!
//! Afterwards a `CompareExchange` is that weak one: `[place, value, variable]` tells whether it has succeeded. The variable
//! has what it expects, and gets what it finds.

use spirea_back::approximation::Approximation;
use spirea_back::helper::named;
use spirea_back::refusal::UNSUPPORTED_OPERATION;
use spirea_ir::{Atomic, Binary, Edit, Kind, Math, Module, Op, Ordering, Result, Space, Type, Value, Values};

use super::memory::is_on_device;
use crate::context::Context;
use crate::options::Version;

const RELAXED: Ordering = Ordering::Relaxed;

/// Whether `value` is an atomic that becomes a loop.
pub(super) fn needs_loop(m: &Module, cx: &Context, value: Value) -> bool {
    let is_float = m.ty(value).kind() == Some(Kind::Float);
    match m.op(value) {
        Op::Atomic(Atomic::CompareExchange, _) => true,
        Op::Atomic(Atomic::Min | Atomic::Max, _) => is_float,
        Op::Atomic(Atomic::Add, _) => {
            is_float && (cx.options.version < Version::V3_0 || !is_on_device(m, m.arg(value, 0)))
        }
        _ => false,
    }
}

pub(super) fn lower_atomics(m: &mut Module, cx: &mut Context) -> Result {
    m.try_rewrite_all(|m, value| {
        let Op::Atomic(op, ordering) = m.op(value) else { return Ok(Edit::Keep) };
        let [place, operand, comparator] = m.first_args(value);
        let ty = operand.get().map_or(m.ty(value), |it| m.ty(it));
        check(m, place, ty)?;
        if ordering != RELAXED {
            cx.report.approximate(m, Approximation::RelaxedAtomics)?;
        }
        Ok(Edit::Replace(match op {
            Atomic::CompareExchange => compare_exchange(m, place, operand, comparator),
            _ if needs_loop(m, cx, value) => update_float(m, op, place, operand),
            Atomic::Load | Atomic::Store | Atomic::Exchange if ty == Type::F32 => {
                let bits = operand.get().map(|it| m.bitcast(it, Type::U32));
                let operands: Values = [place].into_iter().chain(bits).collect();
                let old = m.emit(
                    Op::Atomic(op, RELAXED),
                    if op == Atomic::Store { Type::Void } else { Type::U32 },
                    &operands,
                );
                if op == Atomic::Store { Value::NONE } else { m.bitcast(old, ty) }
            }
            _ => return Ok(Edit::Keep),
        }))
    })
}

fn check(m: &Module, place: Value, ty: Type) -> Result {
    let is_in_workgroup = m.global_of(place).is_some_and(|it| m.globals[it].space == Space::Workgroup);
    let is_shared = is_in_workgroup || is_on_device(m, place) || m.op(place) == Op::Texel;
    if is_shared && matches!(ty, Type::I32 | Type::U32 | Type::F32) {
        return Ok(());
    }
    let error = m.refuse(UNSUPPORTED_OPERATION, "MSL has atomics only of 32 bits, in buffers, images and threadgroups");
    Err(error.help("use a 32-bit scalar in a storage buffer or a workgroup variable"))
}

/// Repeats a weak compare-exchange of `ty`. `operands` gives what it expects and what it stores, and `is_final` whether
/// a failure that has found this ends the attempts. Gives what the last one has found.
fn retry(
    m: &mut Module,
    (place, ty): (Value, Type),
    operands: impl FnOnce(&mut Module) -> [Value; 2],
    is_final: impl FnOnce(&mut Module, Value) -> Option<Value>,
) -> Value {
    // A texture exchanges whole texels.
    let seen =
        m.named_local("seen", if m.op(place) == Op::Texel { ty.scalar().map_or(ty, |it| it.times(4)) } else { ty });
    let read = |m: &mut Module| {
        let whole = m.load(seen);
        m.slice(whole, 0, 1)
    };
    m.repeat(|m, repeat| {
        let [expected, new] = operands(m);
        let expected = m.splat(expected, m.ty(seen).components());
        m.store(seen, expected);
        let is_exchanged = m.emit(Op::Atomic(Atomic::CompareExchange, RELAXED), Type::BOOL, &[place, new, seen]);
        named(m, "is_exchanged", is_exchanged);
        let found = read(m);
        let is_done = is_final(m, found).map_or(is_exchanged, |it| m.binary(Binary::Or, is_exchanged, it));
        m.if_then(is_done, |m| m.statement(Op::Break(repeat), &[]));
    });
    read(m)
}

fn compare_exchange(m: &mut Module, place: Value, new: Value, expected: Value) -> Value {
    let differs = |m: &mut Module, found| Some(m.binary(Binary::NotEqual, found, expected));
    retry(m, (place, m.ty(new)), |_| [expected, new], differs)
}

fn update_float(m: &mut Module, op: Atomic, place: Value, operand: Value) -> Value {
    let operands = |m: &mut Module| {
        let bits = m.emit(Op::Atomic(Atomic::Load, RELAXED), Type::U32, &[place]);
        named(m, "bits", bits);
        let old = m.bitcast(bits, Type::F32);
        let new = match op {
            Atomic::Add => m.binary(Binary::Add, old, operand),
            _ => m.math(if op == Atomic::Min { Math::NMin } else { Math::NMax }, &[old, operand]),
        };
        [bits, m.bitcast(new, Type::U32)]
    };
    let old = retry(m, (place, Type::U32), operands, |_, _| None);
    m.bitcast(old, Type::F32)
}
