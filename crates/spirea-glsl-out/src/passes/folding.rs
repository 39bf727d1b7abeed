//! A GLSL compiler works out constant expressions itself, and rejects an index that is out of range even where it never
//! runs.

use spirea_ir::{Length, Module, Op, Type, Value, Values};

use crate::context::Context;

/// An expression with no variable in this many levels is taken for a constant one.
const LEVELS: u32 = 6;

/// Whether `value` may be a constant expression in the text.
fn may_fold(m: &Module, cx: &Context, value: Value, levels: u32) -> bool {
    match m.op(value) {
        op if op.is_literal() => true,
        Op::Override(_) => !cx.is_vulkan(),
        Op::Load | Op::Param | Op::Call(_) | Op::Intrinsic(_) | Op::ArrayLength => false,
        Op::Let => m.blocks[m.overrides].contains(&value) && may_fold(m, cx, m.arg(value, 0), levels),
        _ => levels == 0 || m.args(value).all(|operand| may_fold(m, cx, operand, levels - 1)),
    }
}

/// Mends the place that is the first operand of `access`.
#[inline]
pub(super) fn keep_in_range(m: &mut Module, cx: &Context, access: Value) {
    let place = m.arg(access, 0);
    if matches!(m.op(place), Op::Combine | Op::Texel) {
        let parts = m.arg_list(place).into_iter().map(|part| place_in_range(m, cx, part)).collect::<Values>();
        if parts != m.arg_list(place) {
            let place = m.make(m.op(place), m.ty(place), &parts);
            m.set_arg(access, 0, place);
        }
    } else if matches!(m.op(place), Op::Access) {
        let place = place_in_range(m, cx, place);
        m.set_arg(access, 0, place);
    }
}

/// Mends each place that `call` is given.
pub(super) fn keep_arguments_in_range(m: &mut Module, cx: &Context, call: Value) {
    for (position, argument) in m.arg_list(call).into_iter().enumerate() {
        let mended = place_in_range(m, cx, argument);
        m.set_arg(call, position, mended);
    }
}

fn place_in_range(m: &mut Module, cx: &Context, place: Value) -> Value {
    if !matches!(m.op(place), Op::Access) || !m.steps(place).any(|(ty, index)| may_be_rejected(m, cx, ty, index)) {
        return place;
    }
    let steps: Vec<_> = m.steps(place).collect();
    let path: Values = steps.into_iter().map(|(ty, index)| index_in_range(m, cx, ty, index)).collect();
    m.access(m.root(place), &path)
}

/// A literal that is out of range whatever the host sets becomes 0, and any other suspect goes through a variable.
pub(super) fn index_in_range(m: &mut Module, cx: &Context, ty: Type, index: Value) -> Value {
    if !may_be_rejected(m, cx, ty, index) {
        index
    } else if m.op(index).is_literal() && !is_specialized(m, ty) {
        m.u32(0)
    } else {
        m.emit(Op::Let, m.ty(index), &[index])
    }
}

fn is_specialized(m: &Module, ty: Type) -> bool {
    m.types.as_array(ty).is_some_and(|array| matches!(array.length, Length::Specialized { .. }))
}

#[inline]
fn may_be_rejected(m: &Module, cx: &Context, ty: Type, index: Value) -> bool {
    let is_named_constant = matches!(m.op(index), Op::Override(_) | Op::Let) && !cx.is_vulkan();
    let Some(number) = m.constant_index(if is_named_constant { m.arg(index, 0) } else { index }) else {
        return may_fold(m, cx, index, LEVELS);
    };
    match m.types.as_array(ty).map(|array| array.length) {
        Some(Length::Specialized { room, .. }) => number >= room,
        None | Some(Length::Fixed(_)) => m.types.part_count(ty).is_some_and(|count| number >= count),
        Some(_) => number >= i32::MAX as u32,
    }
}
