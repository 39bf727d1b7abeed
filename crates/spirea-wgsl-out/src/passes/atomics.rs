//! Turns each access to an atomic into a call. The operations that WGSL lacks retry its weak compare-exchange.

use spirea_back::approximation::Approximation;
use spirea_back::refusal::UNSUPPORTED_OPERATION;
use spirea_ir::{
    Atomic, Binary, Edit, Effects, Has, Math, Member, Module, Name, Op, Ordering, Result, Scalar, Stage, Struct, Type,
    Value, Values,
};

use crate::context::Context;

/// It does the lengths of arrays too, which are the only other calls that take memory.
pub(super) fn lower_atomics(m: &mut Module, cx: &mut Context) -> Result {
    if !m.has(Has::ATOMIC | Has::ARRAY_LENGTH) {
        return Ok(());
    }
    m.try_rewrite_all(|m, value| {
        let [place, operand] = m.first_args(value);
        Ok(Edit::Replace(match (m.op(value), m.ty(place)) {
            (Op::ArrayLength, _) => m.call_intrinsic("arrayLength", Effects::empty(), Type::U32, &[place]),
            (Op::Load, Type::Atomic(_)) => m.call_intrinsic("atomicLoad", Effects::READS, m.ty(value), &[place]),
            (Op::Store, Type::Atomic(_)) => {
                m.call_intrinsic("atomicStore", Effects::WRITES, Type::Void, &[place, operand])
            }
            (Op::Atomic(op, ordering), Type::Atomic(held)) => lower(m, cx, value, (op, ordering), held)?,
            // The address has been refused already.
            (Op::Atomic(..), _) if m.op(m.root(place)) != Op::Deref => {
                let error =
                    m.refuse(UNSUPPORTED_OPERATION, "WGSL has atomics only of 32 bits, in buffers and workgroups");
                return Err(error.help("use a 32-bit scalar in a storage buffer or a workgroup variable"));
            }
            _ => return Ok(Edit::Keep),
        }))
    })
}

/// Does what `original` does, to an atomic integer that holds the bits of its value.
fn lower(
    m: &mut Module,
    cx: &mut Context,
    original: Value,
    (op, ordering): (Atomic, Ordering),
    held: Scalar,
) -> Result<Value> {
    if ordering != Ordering::Relaxed {
        cx.report.approximate(m, Approximation::RelaxedAtomics)?;
    }
    let ty = m.ty(original);
    let [place, value, comparator] = m.first_args(original);
    if [ty, m.ty(value)].iter().any(|ty| ty.scalar().is_some_and(|it| it.bits != 32) || ty.components() > 1) {
        return Err(m.refuse(UNSUPPORTED_OPERATION, "WGSL has atomics only of 32 bits").help("use a 32-bit scalar"));
    }
    let held = Type::Scalar(held);
    let bits = |m: &mut Module, value| m.bitcast(value, held);
    let name = match op {
        Atomic::Load => "atomicLoad",
        Atomic::Store => "atomicStore",
        Atomic::Exchange => "atomicExchange",
        Atomic::Add if ty.is_integer() => "atomicAdd",
        Atomic::Subtract => "atomicSub",
        Atomic::Min if ty == held => "atomicMin",
        Atomic::Max if ty == held => "atomicMax",
        Atomic::And => "atomicAnd",
        Atomic::Or => "atomicOr",
        Atomic::Xor => "atomicXor",
        Atomic::CompareExchange => {
            let (expected, new) = (bits(m, comparator), bits(m, value));
            let old = retry(m, |m, patience| {
                let (old, is_exchanged) = try_exchange(m, place, expected, new);
                let differs = m.binary(Binary::NotEqual, old, expected);
                let is_final = m.binary(Binary::Or, is_exchanged, differs);
                (old, patience.or_spent(m, is_final, |m| m.u32(1)))
            });
            return Ok(m.bitcast(old, ty));
        }
        Atomic::Add | Atomic::Min | Atomic::Max => {
            let latest = m.named_local("seen", held);
            let first = m.call_intrinsic("atomicLoad", Effects::READS, held, &[place]);
            m.store(latest, first);
            return Ok(retry(m, |m, patience| {
                let seen = m.load(latest);
                let old = m.bitcast(seen, ty);
                let new = match op {
                    Atomic::Add => m.binary(Binary::Add, old, value),
                    _ => m.math(if op == Atomic::Min { Math::Min } else { Math::Max }, &[old, value]),
                };
                let new = bits(m, new);
                let (found, is_exchanged) = try_exchange(m, place, seen, new);
                m.store(latest, found);
                let is_causeless = |m: &mut Module| {
                    let is_unchanged = m.binary(Binary::Equal, found, seen);
                    m.convert(is_unchanged, Type::U32)
                };
                (old, patience.or_spent(m, is_exchanged, is_causeless))
            }));
        }
    };
    let arguments: Values = [place].into_iter().chain(value.get().map(|value| bits(m, value))).collect();
    Ok(match op {
        Atomic::Store => m.call_intrinsic(name, Effects::WRITES, Type::Void, &arguments),
        _ => {
            // Even a load counts as a write, since two loads must see another invocation's writes in order.
            let old = m.call_intrinsic(name, Effects::READS | Effects::WRITES, held, &arguments);
            m.bitcast(old, ty)
        }
    })
}

/// In a helper invocation no exchange ever succeeds, and WGSL cannot ask whether it is one. So a fragment shader gives up
/// after this many failures that no other write explains, which a real invocation does not come near.
const MAX_CAUSELESS_FAILURES: u32 = 1024;

/// The variable that counts those failures, where there can be helpers.
#[derive(Clone, Copy)]
struct Patience(Option<Value>);

impl Patience {
    /// Whether `is_final` holds or the failures, with what `count` adds to them, are too many.
    fn or_spent(self, m: &mut Module, is_final: Value, count: impl FnOnce(&mut Module) -> Value) -> Value {
        let Some(failures) = self.0 else { return is_final };
        let earlier = m.load(failures);
        let more = count(m);
        let all = m.binary(Binary::Add, earlier, more);
        m.store(failures, all);
        let all = m.load(failures);
        let is_spent = m.binary_with(Binary::Greater, all, MAX_CAUSELESS_FAILURES);
        m.binary(Binary::Or, is_final, is_spent)
    }
}

/// Repeats `attempt`, which gives a result and whether that is the final one.
fn retry(m: &mut Module, attempt: impl FnOnce(&mut Module, Patience) -> (Value, Value)) -> Value {
    let failures = m.entry_points.iter().any(|entry| entry.stage == Stage::Fragment).then(|| {
        let failures = m.named_local("failures", Type::U32);
        let zero = m.u32(0);
        m.store(failures, zero);
        failures
    });
    let mut result = Value::NONE;
    m.repeat(|m, repeat| {
        let is_final;
        (result, is_final) = attempt(m, Patience(failures));
        m[result].name = m.add_name("previous");
        m.if_then(is_final, |m| m.statement(Op::Break(repeat), &[]));
    });
    result
}

/// Returns the value that was there, and whether it has been replaced.
fn try_exchange(m: &mut Module, place: Value, expected: Value, new: Value) -> (Value, Value) {
    let members =
        [("old_value", m.ty(new)), ("exchanged", Type::BOOL)].map(|(name, ty)| Member::new(m.add_name(name), ty));
    let ty =
        Type::Struct(m.types.structs.push(Struct { name: Name::NONE, members: members.into(), is_predeclared: true }));
    let outcome =
        m.call_intrinsic("atomicCompareExchangeWeak", Effects::READS | Effects::WRITES, ty, &[place, expected, new]);
    m[outcome].name = m.add_name("attempt");
    (m.part(outcome, 0), m.part(outcome, 1))
}
