//! Places, and the loads and stores of byte-address buffers.

use spirea_back::lower::buffers::views::Address;
use spirea_ir::{Barrier, Module, Op, Scope, Space, Type, Value};

use super::Writer;
use super::composites::{is_list, list};

pub(super) fn is_in_bytes(m: &Module, place: Value) -> bool {
    m.global_of(place).is_some_and(|global| m.globals[global].space == Space::Storage)
}

pub(super) fn place(w: &mut Writer<'_, '_>, place: Value) {
    let m = w.m;
    if matches!(m.op(place), Op::Texel) {
        self::place(w, m.arg(place, 0));
        w.put("[");
        w.expression(m.arg(place, 1));
        return w.put("]");
    }
    let is_descriptor = |global| matches!(m.globals[global].space, Space::Handle | Space::Uniform | Space::Storage);
    let is_in_array = w.language.cx.has_varying_indices && m.global_of(place).is_some_and(is_descriptor);
    if is_in_array { place_in_descriptor(w, place) } else { w.c_place(place) }
}

#[cold]
fn place_in_descriptor(w: &mut Writer<'_, '_>, place: Value) {
    let m = w.m;
    let mut steps = m.steps(place);
    let Some((Type::Array(_), element)) = steps.next() else { return w.c_place(place) };
    descriptor(w, m.root(place), element);
    steps.for_each(|(ty, index)| w.part(ty, index));
}

/// Writes a resource, or an `element` of an array of them.
fn descriptor(w: &mut Writer<'_, '_>, variable: Value, element: Value) {
    w.value_name(variable);
    if element == Value::NONE {
        return;
    }
    let (m, cx) = (w.m, w.language.cx);
    let is_constant_buffer = m.global_of(variable).is_some_and(|global| m.globals[global].space == Space::Uniform);
    let [before, after] = if !cx.has_varying_indices || m.op(m.under_lets(element)).is_literal() {
        ["[", "]"]
    } else if is_constant_buffer && !cx.model().is_for_fxc() {
        // DXC fails if it folds this operand early, and it folds `max` late.
        ["[NonUniformResourceIndex(max(", ", 0))]"]
    } else {
        ["[NonUniformResourceIndex(", ")]"]
    };
    w.put(before);
    w.index(element);
    w.put(after);
}

/// Writes a call of `Load` or `Store`, up to the end of its offset.
fn start_access(w: &mut Writer<'_, '_>, place: Value, method: &str) {
    let Address { variable, element, offset } = Address::of(w.m, place);
    descriptor(w, variable, element);
    w.put(method);
    match w.m.ty(place) {
        Type::U32 => {}
        Type::Vector(_, count) => w.number(count),
        ty => {
            w.put("<");
            w.ty(ty);
            w.put(">");
        }
    }
    w.put("(");
    w.index(offset);
}

pub(super) fn load_bytes(w: &mut Writer<'_, '_>, place: Value) {
    start_access(w, place, ".Load");
    w.put(")");
}

pub(super) fn store(w: &mut Writer<'_, '_>, store: Value) {
    let [place, value] = w.m.first_args(store);
    if is_in_bytes(w.m, place) {
        start_access(w, place, ".Store");
        w.put(", ");
        w.expression(value);
        w.put(")");
    } else if is_list(w, value) && w.schedule.declares(store) {
        w.declare_local(place, "temp");
        w.put(" = ");
        list(w, value);
    } else {
        w.c_store(store);
    }
}

/// A wave runs in step, so it needs no wait.
pub(super) fn barrier(w: &mut Writer<'_, '_>, barrier: Barrier) {
    let waits = barrier.waits >= Some(Scope::Workgroup);
    let orders_device = barrier.orders_buffers || barrier.orders_images;
    let memory = match (orders_device, barrier.orders_workgroup) {
        (true, true) => "All",
        (false, true) => "Group",
        (false, false) if waits => "Group",
        _ => "Device",
    };
    w.out.extend([memory, "MemoryBarrier", if waits { "WithGroupSync()" } else { "()" }]);
}
