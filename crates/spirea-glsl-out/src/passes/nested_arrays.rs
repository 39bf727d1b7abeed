//! For a version with no arrays of arrays, puts each inner array in a struct. That moves no byte of a block.

use rustc_hash::{FxHashMap, FxHashSet};
use spirea_ir::{Edit, Member, Module, Op, Result, Type, Value, Values};

use crate::context::Context;
use crate::features::Feature;

pub(super) fn wrap_nested_arrays(m: &mut Module, cx: &mut Context) -> Result {
    if cx.features.has(Feature::ArraysOfArrays) {
        return Ok(());
    }
    // For each outer array, the struct that its elements become.
    let mut wrappers = FxHashMap::default();
    for id in m.types.arrays.handles() {
        if let Type::Array(_) = m.types.arrays[id].element {
            let (name, member) = (m.add_name("Row"), Member::new(m.add_name("elements"), m.types.arrays[id].element));
            wrappers.insert(Type::Array(id), m.types.add_struct(name, vec![member]));
        }
    }
    if wrappers.is_empty() {
        return Ok(());
    }
    let first = m.u32(0);
    let mut floating = FxHashSet::default();
    let mut pending = Vec::new();
    m.roots().into_iter().for_each(|root| m.visit(root, &mut |value| pending.extend(m.args(value))));
    m.visit_declared_values(&mut |value| pending.push(value));
    while let Some(value) = pending.pop() {
        if m.op(value).floats() && floating.insert(value) {
            pending.extend(m.args(value));
            wrap_floating(m, &wrappers, value, first);
        }
    }
    m.rewrite_all(|m, value| {
        let [whole, index] = m.first_args(value);
        match (m.op(value), wrappers.get(&m.ty(value)), wrappers.get(&m.ty(whole))) {
            (Op::Construct, Some(&wrapper), _) => {
                let rows: Values =
                    m.arg_list(value).into_iter().map(|it| m.emit(Op::Construct, wrapper, &[it])).collect();
                m.set_args(value, &rows);
            }
            (Op::Extract, _, Some(&wrapper)) => {
                let row = m.emit(Op::Extract, wrapper, &[whole, index]);
                m.set_args(value, &[row, first]);
            }
            _ => {}
        }
        Edit::Keep
    });
    for id in m.types.arrays.handles() {
        wrappers.get(&Type::Array(id)).into_iter().for_each(|&wrapper| m.types.arrays[id].element = wrapper);
    }
    Ok(())
}

/// Mends a place or a literal.
fn wrap_floating(m: &mut Module, wrappers: &FxHashMap<Type, Type>, value: Value, first: Value) {
    let operands: Values = match (m.op(value), wrappers.get(&m.ty(value))) {
        (Op::Access, _) => {
            let step = |(ty, index)| [index].into_iter().chain(wrappers.contains_key(&ty).then_some(first));
            [m.root(value)].into_iter().chain(m.steps(value).flat_map(step)).collect()
        }
        (Op::Composite, Some(&wrapper)) => {
            m.arg_list(value).into_iter().map(|row| m.make(Op::Composite, wrapper, &[row])).collect()
        }
        _ => return,
    };
    m.set_args(value, &operands);
}
