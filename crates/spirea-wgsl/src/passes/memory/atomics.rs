//! Atomic operations. Those that WGSL lacks retry its weak compare-exchange.

use crate::passes::prelude::*;

/// Does what `original` does, to `place`, an atomic integer that holds the bits of its value.
pub(super) fn lower(m: &mut Module, cx: &mut Context<'_>, original: Value, place: Value) -> Result<Value> {
    let (Op::Atomic(op, ordering), Type::Atomic(held)) = (m.op(original), m.ty(place)) else { return Ok(original) };
    if ordering != Ordering::Relaxed {
        cx.approximate(m, Approximation::RelaxedAtomics)?;
    }
    let (ty, [_, value, comparator]) = (m.ty(original), m.first_args(original));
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
            let old = retry(m, |m| {
                let (old, is_exchanged) = try_exchange(m, place, expected, new);
                let differs = m.binary(Binary::NotEqual, old, expected);
                (old, m.binary(Binary::Or, is_exchanged, differs))
            });
            return Ok(m.bitcast(old, ty));
        }
        Atomic::Add | Atomic::Min | Atomic::Max => {
            return Ok(retry(m, |m| {
                let seen = call(m, "atomicLoad", Effects::READS, held, &[place]);
                let old = m.bitcast(seen, ty);
                let new = match op {
                    Atomic::Add => m.binary(Binary::Add, old, value),
                    _ => m.math(if op == Atomic::Min { Math::Min } else { Math::Max }, &[old, value]),
                };
                let new = bits(m, new);
                (old, try_exchange(m, place, seen, new).1)
            }));
        }
    };
    let arguments: Values = [place].into_iter().chain(value.get().map(|value| bits(m, value))).collect();
    Ok(match op {
        Atomic::Store => call(m, name, Effects::WRITES, Type::Void, &arguments),
        _ => {
            // Even a load counts as a write, since two loads must see another invocation's writes in order.
            let old = call(m, name, Effects::READS | Effects::WRITES, held, &arguments);
            m.bitcast(old, ty)
        }
    })
}

/// Repeats `attempt`, which gives a result and whether that is the final one.
fn retry(m: &mut Module, attempt: impl FnOnce(&mut Module) -> (Value, Value)) -> Value {
    let mut result = Value::NONE;
    m.repeat(|m, repeat| {
        let is_final;
        (result, is_final) = attempt(m);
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
    let outcome = call(m, "atomicCompareExchangeWeak", Effects::READS | Effects::WRITES, ty, &[place, expected, new]);
    m[outcome].name = m.add_name("attempt");
    (m.part(outcome, 0), m.part(outcome, 1))
}
