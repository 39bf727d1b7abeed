//! Keeps infinities and NaNs out of the overrides, where WGSL has no way to write them.
//!
//! An override with such a default gets a finite one that stands for it. Each function that uses it, or an expression with
//! such a number in it, works the true value out for itself.

use rustc_hash::FxHashMap;
use spirea_back::print::literals::is_finite_literal;
use spirea_ir::{Binary, Edit, Has, Module, Op, Result, Scalar, Value};

use crate::context::Context;

pub(super) fn lower_infinite_overrides(m: &mut Module, cx: &mut Context) -> Result {
    if !m.has(Has::INFINITY) {
        return Ok(());
    }
    // In order, with the true default of each override.
    let mut moved = Vec::new();
    let mut is_moved = m.value_table::<bool>();
    for value in m.blocks[m.overrides].clone() {
        if m.args(value).any(|arg| is_moved[arg] || m.op(arg).is_literal() && !is_finite_literal(m, arg)) {
            is_moved[value] = true;
            moved.push((value, m.arg(value, 0)));
        }
    }
    for &(value, default) in &moved {
        if let (Op::Override(_), Some(scalar), Op::Constant(bits)) = (m.op(value), m.ty(value).scalar(), m.op(default))
        {
            cx.lost_infinities.insert(value, scalar.decode(bits));
            let stand_in = m.constant(scalar, stand_in(scalar));
            m.set_arg(value, 0, stand_in);
        }
    }
    for function in m.live_functions().into_iter().filter(|_| !moved.is_empty()) {
        let body = m.functions[function].body;
        let mut copies = FxHashMap::default();
        let prologue = m.block(|m| {
            for &(value, default) in &moved {
                let copy = work_out(m, value, default, &copies);
                copies.insert(value, copy);
            }
        });
        m.rewrite(body, |m, value| {
            m.map_inputs(value, &mut |_, input| copies.get(&input).copied().unwrap_or(input));
            Edit::Keep
        });
        m.prepend(body, |m| m.splice(prologue));
        m.check_growth()?;
    }
    Ok(())
}

/// The bits of the float next to the largest, which a host is far less likely to set than that itself.
fn stand_in(scalar: Scalar) -> u64 {
    scalar.encode(f64::INFINITY) - 2
}

fn work_out(m: &mut Module, value: Value, default: Value, copies: &FxHashMap<Value, Value>) -> Value {
    m.origin = m[value].origin;
    if let Op::Override(_) = m.op(value) {
        let is_unset = m.binary(Binary::Equal, value, m.arg(value, 0));
        return m.select(is_unset, default, value);
    }
    let copy = m.copy(value);
    m.map_inputs(copy, &mut |_, input| copies.get(&input).copied().unwrap_or(input));
    m.place(copy);
    copy
}
