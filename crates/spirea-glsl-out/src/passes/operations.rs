//! One walk that leaves only the operations that the writer spells.

use spirea_back::lower::arithmetic::remainder;
use spirea_back::lower::workgroup_memory::zero;
use spirea_ir::{
    Binary, Cases, Edit, Effects, Has, Kind, Marks, Module, Name, Op, Result, Scalar, Space, Stage, Type, Value,
};

use super::arithmetic::lower_math;
use super::atomics::lower_atomic;
use super::buffers::SHARING;
use super::casts::lower_bitcast;
use super::folding::{index_in_range, keep_arguments_in_range, keep_in_range};
use super::ray_queries::lower_ray_query;
use super::support::is_block;
use super::synchronization::{lower_barrier, lower_subgroup};
use super::variables::is_long_zero;
use crate::context::Context;
use crate::features::Feature;

pub(super) fn lower_operations(m: &mut Module, cx: &mut Context) -> Result {
    let mut done = m.functions.len();
    m.rewrite_all(|m, value| lower(m, cx, value));
    // The helpers that this has added need it too, and may call one that comes after them.
    let has_new_helpers = done < m.functions.len();
    while let Some(body) = m.functions.values().get(done).map(|function| function.body) {
        m.rewrite(body, |m, value| lower(m, cx, value));
        done += 1;
    }
    if has_new_helpers {
        m.order_calls();
    }
    Ok(())
}

#[inline]
fn lower(m: &mut Module, cx: &mut Context, value: Value) -> Edit {
    let ty = m.ty(value);
    let lowered = match m.op(value) {
        Op::Load | Op::Store => return access(m, cx, value),
        Op::Binary(Binary::Remainder) if ty.kind() != Some(Kind::Unsigned) => Some(remainder(m, m.first_args(value))),
        Op::Binary(_) | Op::Construct | Op::Swizzle(_) => None,
        Op::Extract => {
            let whole = m.arg(value, 0);
            let index = index_in_range(m, cx, m.ty(whole), m.arg(value, 1));
            m.set_arg(value, 1, index);
            let is_variable = cx.version().is_es() && !m.op(index).is_literal();
            (is_variable && matches!(m.op(whole), Op::Load) && is_color(m, m.arg(whole, 0)))
                .then(|| channel(m, whole, index))
        }
        Op::Math(math) => lower_math(m, cx, math, value),
        Op::Select => select(m, cx, value),
        Op::Bitcast if m.has(Has::OTHER_WIDTH | Has::NARROW_INTEGER) => lower_bitcast(m, value),
        op if op.has_blocks() => {
            construct(m, cx, value);
            None
        }
        Op::Unreachable => return Edit::Remove,
        _ => rare(m, cx, value),
    };
    lowered.map_or(Edit::Keep, Edit::Replace)
}

fn rare(m: &mut Module, cx: &mut Context, value: Value) -> Option<Value> {
    Some(match m.op(value) {
        Op::Atomic(op, ordering) => {
            keep_in_range(m, cx, value);
            lower_atomic(m, cx, op, ordering, value)
        }
        Op::Barrier(barrier) => {
            lower_barrier(m, cx, barrier);
            Value::NONE
        }
        Op::Subgroup(op) => lower_subgroup(m, cx, op, value),
        Op::RayQuery(op) => {
            keep_arguments_in_range(m, cx, value);
            lower_ray_query(m, op, value)
        }
        Op::IsResident => {
            cx.features.need(m, Feature::Sparse);
            let code = m.bitcast(m.arg(value, 0), Type::I32);
            m.call_intrinsic("sparseTexelsResidentARB", Effects::empty(), Type::BOOL, &[code])
        }
        Op::Print(_) => {
            cx.features.need(m, Feature::Printf);
            return None;
        }
        _ => return None,
    })
}

fn access(m: &mut Module, cx: &Context, value: Value) -> Edit {
    keep_in_range(m, cx, value);
    let [place, stored] = m.first_args(value);
    if m[value].marks.intersects(SHARING) {
        let root = m.root(place);
        let marks = m[value].marks & SHARING;
        m[root].marks |= marks;
    }
    if cx.version().is_es() && is_color(m, place) && m.path(place).any(|index| !m.op(index).is_literal()) {
        let (color, index) = (m.root(place), m.arg(place, 1));
        let whole = m.load(color);
        if matches!(m.op(value), Op::Load) {
            return Edit::Replace(channel(m, whole, index));
        }
        let changed = m.insert(whole, &[index], stored);
        m.store(color, changed);
        return Edit::Remove;
    }
    if m.ty(place).scalar().is_some() {
        return Edit::Keep;
    }
    match m.op(value) {
        Op::Load if is_block(m, place) => return Edit::Replace(load_members(m, place)),
        Op::Store if is_block(m, place) => store_members(m, place, stored),
        Op::Store if is_long_zero(m, stored) => zero(m, place),
        _ => return Edit::Keep,
    }
    Edit::Remove
}

fn is_color(m: &Module, place: Value) -> bool {
    m.entry_points[0].stage == Stage::Fragment
        && m.global_of(place).is_some_and(|id| m.globals[id].space == Space::Output)
}

/// WebGL takes only constant indices on a colour, so this indexes a copy.
fn channel(m: &mut Module, color: Value, index: Value) -> Value {
    let copy = m.emit(Op::Let, m.ty(color), &[color]);
    m.extract(copy, index)
}

fn load_members(m: &mut Module, place: Value) -> Value {
    m.construct_with(m.ty(place), |m, index| {
        let part = m.access(place, &[index]);
        if is_block(m, part) { load_members(m, part) } else { m.load(part) }
    })
}

fn store_members(m: &mut Module, place: Value, value: Value) {
    m.for_each_part(m.ty(place), |m, index| {
        let (place, part) = (m.access(place, &[index]), m.extract(value, index));
        if is_block(m, place) { store_members(m, place, part) } else { m.store(place, part) }
    });
}

/// Early versions mix only floats, and WebGL takes no arrays or structs in `?:`.
fn select(m: &mut Module, cx: &Context, value: Value) -> Option<Value> {
    let (ty, [condition, if_true, if_false]) = (m.ty(value), m.first_args(value));
    if m.ty(condition) != Type::BOOL {
        let pick = |m: &mut Module, index| {
            let [condition, if_true, if_false] = [condition, if_true, if_false].map(|it| m.extract(it, index));
            m.select(condition, if_true, if_false)
        };
        return (ty.kind() != Some(Kind::Float) && !cx.features.has(Feature::IntegerMix))
            .then(|| m.construct_with(ty, pick));
    }
    if !cx.version().is_es() || !matches!(ty, Type::Array(_) | Type::Struct(_)) {
        return None;
    }
    let chosen = m.local(Name::NONE, ty);
    let [then, otherwise] = [if_true, if_false].map(|side| m.block(|m| m.store(chosen, side)));
    m.statement(Op::If(then, otherwise), &[condition]);
    Some(m.load(chosen))
}

fn construct(m: &mut Module, cx: &mut Context, value: Value) {
    if cx.is_vulkan() && m[value].marks.intersects(Marks::FLATTEN | Marks::DONT_FLATTEN) {
        cx.features.need(m, Feature::Hints);
    }
    let selector = m.arg(value, 0);
    if let Op::Switch(cases) = m.op(value)
        && m.ty(selector).scalar().is_some_and(|it| it.bits != Scalar::U32.bits)
    {
        let number = number_cases(m, cases, selector);
        m.set_arg(value, 0, number);
    }
}

/// A switch takes only 32 bits, so its labels are counted. Returns the number of the one that `selector` is, or 0.
fn number_cases(m: &mut Module, cases: Cases, selector: Value) -> Value {
    let mut chosen = m.u32(0);
    let mut count = 0;
    for case in 0..m.cases[cases].len() {
        for label in 0..m.cases[cases][case].selectors.len() {
            count += 1;
            let number = m.u32(count);
            let original = std::mem::replace(&mut m.cases[cases][case].selectors[label], number);
            let is_it = m.binary(Binary::Equal, selector, original);
            chosen = m.select(is_it, number, chosen);
        }
    }
    chosen
}
