//! Makes one store of `a.xy = v`, which compilers split into a store for each component.
//!
//! WGSL cannot assign to a swizzle, so the other components are stored back. That is safe only in memory that no other
//! invocation sees.

use spirea_ir::{Block, Has, Marks, Module, Op, Space, Type, Value, Values};

pub(super) fn join_swizzled_stores(m: &mut Module) {
    if m.has(Has::SWIZZLED_STORE) {
        m.live_functions().into_iter().for_each(|function| join_in(m, m.functions[function].body));
    }
}

fn join_in(m: &mut Module, block: Block) {
    let mark = m.begin();
    // Stores to one vector, which wait for the rest. Only the extraction of their values comes between them.
    let mut waiting = Values::new();
    for index in 0..m.blocks[block].len() {
        let value = m.blocks[block][index];
        let is_part = stores_own_component(m, value);
        let belongs = is_part && waiting.iter().all(|&earlier| are_neighbours(m, earlier, value));
        if !belongs && !matches!(m.op(value), Op::Extract) {
            join(m, &std::mem::take(&mut waiting));
        }
        m.child_indices(value).for_each(|index| join_in(m, m.child(value, index)));
        if is_part { waiting.push(value) } else { m.place(value) }
    }
    join(m, &waiting);
    m.finish(mark, block);
}

fn stores_own_component(m: &Module, value: Value) -> bool {
    if !m[value].marks.contains(Marks::SWIZZLED) || !matches!(m.op(value), Op::Store) {
        return false;
    }
    let place = m.arg(value, 0);
    let is_component = |(ty, index)| matches!((ty, m.constant_index(index)), (Type::Vector(_, count), Some(index)) if index < count.into());
    m.global_of(place).is_none_or(|global| m.globals[global].space == Space::Private)
        && m.steps(place).last().is_some_and(is_component)
}

/// Whether two stores set different components of one vector.
fn are_neighbours(m: &Module, first: Value, second: Value) -> bool {
    let steps = |store| m.args(m.arg(store, 0)).rev().map(|step| m.constant_index(step).ok_or(step));
    let (mut first, mut second) = (steps(first), steps(second));
    first.next() != second.next() && first.eq(second)
}

fn join(m: &mut Module, stores: &[Value]) {
    let [first, _, ..] = *stores else { return stores.iter().for_each(|&only| m.place(only)) };
    m.origin = m[first].origin;
    let steps = m.arg_list(m.arg(first, 0));
    let vector = m.access(steps[0], &steps[1..steps.len() - 1]);
    let old = m.load(vector);
    let mut components = m.components(old);
    for &store in stores {
        let [place, new] = m.first_args(store);
        let index = m.path(place).next_back().and_then(|index| m.constant_index(index));
        components[index.unwrap_or(0) as usize] = new;
    }
    let new = m.construct(m.ty(vector), &components);
    m.store(vector, new);
}
