//! Puts each vector that a loop may carry round together from its components, for DXC.
//!
//! Where DXC finds a loop dead late, as behind a flag that only a dead branch sets, such a vector comes to be defined by
//! itself. DXC then traces a component through partial stores, swizzles and additions of 0 until it crashes. A
//! constructor ends the trace.

use spirea_ir::{Binary, Block, Edit, Module, Op, Result, Type, Value, Values, few};

use super::indexing::is_in_registers;
use crate::context::Context;

pub(super) fn rebuild_carried_vectors(m: &mut Module, cx: &mut Context) -> Result {
    if cx.model().is_for_fxc() {
        return Ok(());
    }
    let mut is_called_in_loop = m.functions.small_table::<bool>();
    for function in m.live_functions().into_iter().rev() {
        let (body, mut repeated) = (m.functions[function].body, Vec::new());
        if is_called_in_loop[function] {
            repeated.push(body);
        } else {
            find_loops(m, body, &mut repeated);
        }
        for block in repeated {
            m.rewrite(block, |m, value| {
                match m.op(value) {
                    Op::Call(callee) => is_called_in_loop[callee] = true,
                    Op::Return => rebuild_operand(m, value, 0),
                    Op::Store if is_in_registers(m, m.arg(value, 0)) => {
                        rebuild_operand(m, value, 1);
                        store_whole(m, value);
                    }
                    _ => {}
                }
                Edit::Keep
            });
        }
    }
    Ok(())
}

/// Adds the blocks of the outermost loops.
fn find_loops(m: &Module, block: Block, found: &mut Vec<Block>) {
    for &value in m.blocks[block].iter().filter(|&&value| m.op(value).has_blocks()) {
        match m.op(value) {
            Op::Loop(body, continuing) => found.extend([body, continuing]),
            _ => m.child_indices(value).for_each(|index| find_loops(m, m.child(value, index), found)),
        }
    }
}

fn rebuild_operand(m: &mut Module, user: Value, position: usize) {
    let vector = m.arg(user, position);
    if matches!(m.ty(vector), Type::Vector(..)) && passes_components_on(m, vector) {
        let components = m.components(vector);
        let rebuilt = m.emit(Op::Construct, m.ty(vector), &components);
        m.set_arg(user, position, rebuilt);
    }
}

/// Whether `vector` has components of another as they are, with room for all of them.
fn passes_components_on(m: &Module, vector: Value) -> bool {
    let (ty, operand) = (m.ty(vector), m.arg(vector, 0));
    match m.op(vector) {
        Op::Let | Op::Bitcast => passes_components_on(m, operand),
        Op::Swizzle(_) => ty.components() >= m.ty(operand).components(),
        Op::Binary(Binary::Add) if ty.is_integer() => {
            m.args(vector).any(|term| m.literal_bits(term).is_some_and(|bits| bits.contains(&0)))
        }
        _ => false,
    }
}

/// Has a store to a known part of a vector or a matrix store all of it.
fn store_whole(m: &mut Module, store: Value) {
    let [place, part] = m.first_args(store);
    let Some(step) = m.steps(place).position(|(ty, _)| matches!(ty, Type::Vector(..) | Type::Matrix { .. })) else {
        return;
    };
    let path: Values = few(m.path(place));
    if path.iter().all(|&index| m.op(index).is_literal()) {
        let whole = m.access(m.root(place), &path[..step]);
        let old = m.load(whole);
        let new = m.insert(old, &path[step..], part);
        m.set_args(store, &[whole, new]);
    }
}
