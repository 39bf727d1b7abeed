//! Places, and the accesses to them.
//!
//! Memory that threads share is reached through a cast pointer where its declared type would not do: for an atomic, for
//! a volatile access, and for a store that must leave the rest of a vector alone.

use spirea_ir::{Atomic, Module, Op, Space, Type, Value};

use super::{Writer, textures};
use crate::context::descriptors_of;
use crate::passes::memory::{is_on_device, is_volatile};

pub(super) fn place(w: &mut Writer<'_, '_>, place: Value) {
    let steps = w.m.path(place).len();
    first_steps(w, place, steps);
}

/// Writes the place that so many of the indices of `place` lead to.
fn first_steps(w: &mut Writer<'_, '_>, place: Value, count: usize) {
    let (m, root) = (w.m, w.m.root(place));
    let mut steps = m.steps(place).take(count).peekable();
    let array = m.global_of(root).and_then(|id| w.language.bindings[id].filter(|_| descriptors_of(m, id).1.is_some()));
    let element = array.and_then(|_| steps.next());
    let is_pointer = m.op(root) == Op::Deref || element.is_some_and(|(ty, _)| !m.types.part(ty, 0).is_handle());
    let member = steps.next_if(|&(ty, _)| is_pointer && matches!(ty, Type::Struct(_)));
    w.put_short(if is_pointer && member.is_none() { "(*" } else { "" });
    if m.op(root) == Op::Deref {
        w.put("((device ");
        w.ty(m.ty(root));
        w.put("*)");
        w.primary(m.arg(root, 0));
        w.put(")");
    } else {
        w.value_name(root);
    }
    if let Some((ty, index)) = element {
        w.part(ty, index);
        w.put_short(if array.is_some_and(|it| it.is_table) { ".value" } else { "" });
    }
    match member {
        Some((Type::Struct(id), index)) => {
            w.put("->");
            w.name_c_members(id);
            w.member_name(id, m.constant_index(index).unwrap_or(0));
        }
        _ => w.put_short(if is_pointer { ")" } else { "" }),
    }
    steps.for_each(|(ty, index)| w.part(ty, index));
}

/// The index of `place` in its vector, if it is a component.
fn component(m: &Module, place: Value) -> Option<Value> {
    m.steps(place).last().filter(|(whole, _)| matches!(whole, Type::Vector(..) | Type::Packed(..))).map(|it| it.1)
}

/// Writes the address of `place`, or of its vector, as a pointer to a `ty` whose name has this prefix. Gives the index
/// that is left to add.
fn cast_address(w: &mut Writer<'_, '_>, place: Value, prefix: &str, ty: Type) -> Option<Value> {
    let m = w.m;
    w.put(if is_on_device(m, place) { "(device " } else { "(threadgroup " });
    w.put(prefix);
    w.ty(ty);
    w.put("*)&");
    let component = component(m, place);
    first_steps(w, place, m.path(place).len() - usize::from(component.is_some()));
    component
}

/// MSL has no address of a component, but that of its vector can be stepped.
fn pointer(w: &mut Writer<'_, '_>, place: Value, prefix: &str, ty: Type) {
    if let Some(index) = cast_address(w, place, prefix, ty) {
        w.put(" + ");
        w.primary(index);
    }
}

/// Writes `place` as one of type `ty`.
fn through_pointer(w: &mut Writer<'_, '_>, place: Value, ty: Type) {
    let prefix = if is_volatile(w.m, w.language.cx, place) { "volatile " } else { "" };
    w.put(if component(w.m, place).is_some() { "(" } else { "*" });
    if let Some(index) = cast_address(w, place, prefix, ty) {
        w.put(")[");
        w.index(index);
        w.put("]");
    }
}

pub(super) fn load(w: &mut Writer<'_, '_>, source: Value) {
    let ty = w.m.ty(source);
    let (is_packed, is_volatile) = (ty != ty.held(), is_volatile(w.m, w.language.cx, source));
    if !is_packed && !is_volatile {
        return place(w, source);
    }
    if is_packed {
        w.ty(ty.held());
    }
    w.put("(");
    if is_volatile {
        through_pointer(w, source, ty);
    } else {
        place(w, source);
    }
    w.put(")");
}

pub(super) fn store(w: &mut Writer<'_, '_>, store: Value) {
    let m = w.m;
    let [target, value] = m.first_args(store);
    let is_on_device = is_on_device(m, target);
    if !is_on_device && m.global_of(target).is_none_or(|it| m.globals[it].space != Space::Workgroup) {
        return w.c_store(store);
    }
    match m.ty(target) {
        // An ordinary one would write a fourth component too.
        Type::Vector(scalar, 3) if is_on_device => through_pointer(w, target, Type::Packed(scalar, 3)),
        ty if component(m, target).is_some() || is_volatile(m, w.language.cx, target) => through_pointer(w, target, ty),
        Type::Packed(..) => place(w, target),
        _ => return w.c_store(store),
    }
    w.put(" = ");
    w.expression(value);
}

pub(super) fn address_of(w: &mut Writer<'_, '_>, target: Value) {
    w.put("ulong(");
    if component(w.m, target).is_some() {
        pointer(w, target, "", w.m.ty(target));
    } else {
        w.put("&");
        place(w, target);
    }
    w.put(")");
}

pub(super) fn atomic(w: &mut Writer<'_, '_>, op: Atomic, value: Value) {
    let m = w.m;
    let [target, operand, expected] = m.first_args(value);
    let name = match op {
        Atomic::Load => "atomic_load",
        Atomic::Store => "atomic_store",
        Atomic::Exchange => "atomic_exchange",
        Atomic::CompareExchange => "atomic_compare_exchange_weak",
        Atomic::Add => "atomic_fetch_add",
        Atomic::Subtract => "atomic_fetch_sub",
        Atomic::Min => "atomic_fetch_min",
        Atomic::Max => "atomic_fetch_max",
        Atomic::And => "atomic_fetch_and",
        Atomic::Or => "atomic_fetch_or",
        Atomic::Xor => "atomic_fetch_xor",
    };
    if m.op(target) == Op::Texel {
        return textures::atomic(w, name, value);
    }
    w.out.extend([name, "_explicit("]);
    pointer(w, target, "atomic_", m.ty(operand.get().unwrap_or(value)));
    if expected != Value::NONE {
        w.put(", &");
        w.value_name(expected);
    }
    if operand != Value::NONE {
        w.put(", ");
        w.expression(operand);
    }
    w.put(if expected == Value::NONE {
        ", memory_order_relaxed)"
    } else {
        ", memory_order_relaxed, memory_order_relaxed)"
    });
}
