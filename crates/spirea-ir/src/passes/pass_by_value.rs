//! Passes by value what a function only reads. glslang passes every argument as a pointer.
//!
//! It runs after [`specialize_calls`](super::specialize_calls), so nothing else can write the variable meanwhile.

use crate::{Edit, Function, Has, Module, Op, Type, Value, Values};

pub fn pass_by_value(m: &mut Module) {
    if !m.has(Has::REFERENCE) {
        return;
    }
    let mut has_changed = false;
    for function in m.live_functions() {
        let Function { params, body, .. } = m.functions[function].clone();
        if has_changed {
            m.rewrite(body, load_arguments);
        }
        // Arrays stay behind their references: a copy is slow, and so is indexing one.
        let is_small = |ty| m.types.find(ty, |part| matches!(part, Type::Array(_) | Type::RayQuery)).is_none();
        let mut only_read: Values =
            params.into_iter().filter(|&it| m.op(it) == Op::Reference && is_small(m.ty(it))).collect();
        if only_read.is_empty() {
            continue;
        }
        m.visit(body, &mut |value| {
            if !matches!(m.op(value), Op::Load) {
                m.inputs(value, &mut |input| {
                    if matches!(m.op(input), Op::Reference) {
                        only_read.retain(|param| *param != input);
                    }
                });
            }
        });
        m.rewrite(body, |m, value| {
            let Op::Load = m.op(value) else { return Edit::Keep };
            let place = m.arg(value, 0);
            let is_changed = only_read.contains(&m.root(place));
            if is_changed { Edit::Replace(m.load_from(m.root(place), place)) } else { Edit::Keep }
        });
        has_changed |= !only_read.is_empty();
        only_read.into_iter().for_each(|param| m[param].op = Op::Param);
    }
}

fn load_arguments(m: &mut Module, call: Value) -> Edit {
    if let Op::Call(callee) = m.op(call) {
        for (index, param) in m.functions[callee].params.clone().into_iter().enumerate() {
            if m.op(param) == Op::Param && m.op(m.arg(call, index)).is_place() {
                let value = m.load(m.arg(call, index));
                m.set_arg(call, index, value);
            }
        }
    }
    Edit::Keep
}
