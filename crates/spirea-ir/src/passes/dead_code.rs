//! Removes values that nothing uses, stores that nothing reads, and branches with nothing in them.

use crate::{Arena, Block, Effects, Has, Module, Op, Value};

pub fn remove_dead_code(m: &mut Module) {
    remove_dead_code_except(m, &[]);
}

pub fn remove_dead_code_except(m: &mut Module, kept: &[Value]) {
    let mut is_live = m.value_table::<bool>();
    kept.iter().for_each(|&value| is_live[value] = true);
    // Only in a loop can a store be read by what comes before it.
    if m.has(Has::LOOP) {
        m.visit_all(|_, value| match m.op(value) {
            Op::Load => is_live[m.root(m.arg(value, 0))] = true,
            Op::Call(_) => {
                m.args(value).filter(|&arg| m.op(arg).is_place()).for_each(|place| is_live[m.root(place)] = true);
            }
            _ => {}
        });
    }
    m.visit_declared_values(&mut |value| is_live[value] = true);
    for &root in m.roots().iter().rev() {
        sweep(m, root, &mut is_live);
    }
}

/// Goes backwards, so that each value's users have been seen before it.
fn sweep(m: &mut Module, block: Block, is_live: &mut Arena<Value, bool>) {
    let mut contents = std::mem::take(&mut m.blocks[block]);
    let mut has_gaps = false;
    for slot in contents.iter_mut().rev() {
        let value = *slot;
        let is_needed = match m.op(value) {
            Op::If(..) | Op::Switch(_) => sweep_inside(m, value, is_live),
            Op::Loop(..) => {
                sweep_inside(m, value, is_live);
                true
            }
            Op::Store => {
                let root = m.root(m.arg(value, 0));
                !matches!(m.op(root), Op::Local) || is_live[root]
            }
            _ => is_live[value] || m.effects(value).contains(Effects::WRITES),
        };
        if is_needed {
            m.resolve_inputs(value, &mut |input| is_live[input] = true);
        } else {
            *slot = Value::NONE;
            has_gaps = true;
        }
    }
    if has_gaps {
        contents.retain(|&value| value != Value::NONE);
    }
    m.blocks[block] = contents;
}

/// Returns whether anything is left inside `construct`.
fn sweep_inside(m: &mut Module, construct: Value, is_live: &mut Arena<Value, bool>) -> bool {
    let mut has_contents = false;
    for index in m.child_indices(construct).rev() {
        let child = m.child(construct, index);
        if !m.blocks[child].is_empty() {
            // Only what comes after the block has been swept so far.
            if m.blocks[child].iter().any(|&value| is_live[value]) {
                m.contents |= Has::ESCAPE;
            }
            sweep(m, child, is_live);
            has_contents |= !m.blocks[child].is_empty();
        }
    }
    has_contents
}
