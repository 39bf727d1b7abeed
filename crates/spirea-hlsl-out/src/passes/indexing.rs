//! Mends the operands that SPIR-V allows and a compiler rejects.
//!
//! A literal index out of range or a division by a literal 0 is only undefined in SPIR-V, and may never run. DXC takes
//! an `int` literal for 64 bits unless another operand has a type. FXC cannot
//! store through an index that it does not know into a vector, a matrix, or an array inside a struct.

use smallvec::SmallVec;
use spirea_ir::{Binary, Edit, Module, Op, Result, Scalar, Space, Type, Value, Values, few};

use crate::context::Context;

pub(super) fn mend_operands(m: &mut Module, cx: &mut Context) -> Result {
    let is_for_fxc = cx.model().is_for_fxc();
    m.try_rewrite_all(|m, value| {
        let op = m.op(value);
        if takes_type_of_literal(m, value) {
            let typed = m.emit(Op::Let, Type::I32, &[m.arg(value, 0)]);
            m.set_arg(value, 0, typed);
        }
        if !matches!(
            op,
            Op::Load | Op::Store | Op::Extract | Op::Intrinsic(_) | Op::Binary(Binary::Divide | Binary::Remainder)
        ) {
            return Ok(Edit::Keep);
        }
        let [first, second] = m.first_args(value);
        match op {
            Op::Extract if is_past_end(m, m.ty(first), second) => return Ok(Edit::Replace(m.zero(m.ty(value)))),
            Op::Binary(_)
                if m.ty(value).is_integer()
                    && let Some(bits) = with_zero(m, second) =>
            {
                let ty = m.ty(second);
                let scalar = ty.scalar().unwrap_or(Scalar::U32);
                let mended: Values = bits.iter().map(|&it| m.constant(scalar, it.max(1))).collect();
                let divisor = m.construct(ty, &mended);
                m.set_arg(value, 1, divisor);
            }
            Op::Intrinsic(_) => (0..m.arg_count(value)).for_each(|position| keep_in_range(m, value, position)),
            _ => keep_in_range(m, value, 0),
        }
        if is_for_fxc && matches!(op, Op::Store) && unaddressable_step(m, m.arg(value, 0)).is_some() {
            store(m, m.arg(value, 0), second);
            return Ok(Edit::Remove);
        }
        Ok(Edit::Keep)
    })
}

/// Mends an operand of `user`, if it is a place.
#[inline]
fn keep_in_range(m: &mut Module, user: Value, position: usize) {
    let place = m.arg(user, position);
    if matches!(m.op(place), Op::Access) && m.steps(place).any(|(ty, index)| is_past_end(m, ty, index)) {
        let zero = m.u32(0);
        let path: Values = few(m.steps(place).map(|(ty, it)| if is_past_end(m, ty, it) { zero } else { it }));
        let place = m.access(m.root(place), &path);
        m.set_arg(user, position, place);
    }
}

/// Whether `value` is a function of `int`s whose overload only a literal chooses.
fn takes_type_of_literal(m: &Module, value: Value) -> bool {
    let is_untyped = |operand: Value| m.op(operand).is_literal() && m.ty(operand) == Type::I32;
    match m.op(value) {
        Op::Math(_) => is_untyped(m.arg(value, 0)) && m.args(value).all(|it| m.op(it).is_literal()),
        Op::Intrinsic(_) => is_untyped(m.arg(value, 0)),
        _ => false,
    }
}

/// What an integer has the bits of, whatever its name and its signedness.
fn source(m: &Module, integer: Value) -> Value {
    let value = m.under_lets(integer);
    let only_changes_sign =
        matches!(m.op(value), Op::Bitcast) && m.ty(m.arg(value, 0)).components() == m.ty(value).components();
    if only_changes_sign { m.under_lets(m.arg(value, 0)) } else { value }
}

fn is_past_end(m: &Module, ty: Type, index: Value) -> bool {
    !matches!(ty, Type::Struct(_))
        && m.constant_index(source(m, index))
            .is_some_and(|index| m.types.part_count(ty).is_some_and(|count| index >= count))
}

/// The components of a literal divisor, if one is 0.
fn with_zero(m: &Module, divisor: Value) -> Option<SmallVec<[u64; 4]>> {
    let whole = source(m, divisor);
    let is_splat = matches!(m.op(whole), Op::Construct) && m.arg_count(whole) == 1;
    let bits = m.literal_bits(if is_splat { source(m, m.arg(whole, 0)) } else { whole })?;
    bits.contains(&0).then(|| bits.iter().copied().cycle().take(m.ty(divisor).components() as usize).collect())
}

pub(super) fn is_in_registers(m: &Module, place: Value) -> bool {
    m.global_of(place).is_none_or(|global| m.globals[global].space == Space::Private)
}

/// The position on the path to `place` of the first index that FXC cannot store through.
fn unaddressable_step(m: &Module, place: Value) -> Option<usize> {
    let mut is_in_struct = false;
    m.steps(place).position(|(ty, index)| {
        is_in_struct |= matches!(ty, Type::Struct(_));
        let is_addressable = matches!(ty, Type::Array(_)) && !(is_in_struct && is_in_registers(m, place));
        !m.op(index).is_literal() && !is_addressable
    })
}

#[cold]
fn store(m: &mut Module, place: Value, value: Value) {
    let Some(step) = unaddressable_step(m, place).filter(|_| !m.is_overgrown()) else { return m.store(place, value) };
    let path: Values = few(m.path(place));
    let whole = m.access(m.root(place), &path[..step]);
    let (ty, index) = (m.ty(whole), path[step]);
    match ty {
        Type::Array(_) => {
            let (copy, contents) = (m.named_local("copy", ty), m.load(whole));
            m.store(copy, contents);
            let inner = m.access(copy, &path[step..]);
            store(m, inner, value);
            let changed = m.load(copy);
            m.store(whole, changed);
        }
        Type::Vector(_, count) if is_in_registers(m, place) => {
            let lanes: Values = (0..count).map(|lane| m.u32(lane.into())).collect();
            let lanes = m.construct(Scalar::U32.times(count.into()), &lanes);
            let index = m.bitcast(index, Type::U32);
            let [indices, values] = [index, value].map(|it| m.splat(it, count.into()));
            let (is_chosen, old) = (m.binary(Binary::Equal, indices, lanes), m.load(whole));
            let new = m.select(is_chosen, values, old);
            m.store(whole, new);
        }
        _ => {
            for part in 0..m.types.part_count(ty).unwrap_or(0) {
                let is_chosen = m.binary_with(Binary::Equal, index, part);
                let part = m.member(whole, part);
                let inner = m.access(part, &path[step + 1..]);
                m.if_then(is_chosen, |m| store(m, inner, value));
            }
        }
    }
}
