//! Removes values that nothing uses, stores that nothing reads, and branches with nothing in them.
//!
//! It counts the [uses](Module::uses) of what stays, too.

use crate::{Block, Effects, Has, Inst, Marks, Module, Op, Uses, Value, Values};

/// Brings [`Module::uses`] up to date.
pub fn count_uses(m: &mut Module) {
    if !m.knows_uses() {
        remove_dead_code(m);
    }
}

pub fn remove_dead_code(m: &mut Module) {
    m.one_use += 2;
    m.contents.remove(Has::ESCAPE);
    let mut declared = Values::new();
    m.visit_declared_values(&mut |value| declared.push(value));
    declared.iter().for_each(|&value| keep(m, value));
    m.roots().iter().rev().for_each(|&root| sweep(m, root, false));
    m.swept_size = m.size();
}

fn is_live(m: &Module, value: Value) -> bool {
    m.uses(value) != Uses::None
}

fn keep(m: &mut Module, value: Value) {
    m[value].use_mark = m.one_use + u32::from(is_live(m, value));
}

fn keep_read_variables(m: &mut Module, block: Block) {
    let keep_variable = |m: &mut Module, place: Value| {
        if matches!(m.op(m.root(place)), Op::Local) {
            keep(m, m.root(place));
        }
    };
    let contents = std::mem::take(&mut m.blocks[block]);
    for &value in &contents {
        if matches!(m.op(value), Op::Load) {
            keep_variable(m, m.arg(value, 0));
        } else if m.op(value).has_blocks() {
            m.child_indices(value).for_each(|index| keep_read_variables(m, m.child(value, index)));
        } else if let Op::Call(_) = m.op(value) {
            m.arg_list(value).into_iter().for_each(|argument| keep_variable(m, argument));
        }
    }
    m.blocks[block] = contents;
}

/// Goes backwards, so that each value's users have been seen before it.
fn sweep(m: &mut Module, block: Block, is_in_loop: bool) {
    let mut contents = std::mem::take(&mut m.blocks[block]);
    let mut first_kept = contents.len();
    for index in (0..contents.len()).rev() {
        let value = contents[index];
        let uses = m.uses(value);
        if uses != Uses::None || has_effect(m, value, is_in_loop) {
            first_kept -= 1;
            contents[first_kept] = value;
            keep_inputs(m, value);
            if uses == Uses::Several && m.is_view(value) {
                keep(m, m.arg(value, 0));
            }
        }
    }
    contents.drain(..first_kept);
    m.blocks[block] = contents;
}

/// Whether `value` is needed although nothing uses it. A construct is swept to find that out.
#[inline]
fn has_effect(m: &mut Module, value: Value, is_in_loop: bool) -> bool {
    match m.op(value) {
        Op::Store => {
            let root = m.root(m.arg(value, 0));
            !matches!(m.op(root), Op::Local) | is_live(m, root)
        }
        op if op.has_blocks() => sweep_inside(m, value, is_in_loop) || matches!(op, Op::Loop(..)),
        _ => m.effects(value).contains(Effects::WRITES) || m[value].marks.contains(Marks::GUARDS),
    }
}

/// Like [`Module::padded_inputs`], and spares later walks the way from a replaced operand to its replacement.
#[inline(always)]
fn keep_inputs(m: &mut Module, user: Value) {
    let Inst { operands: [first, second, ..], operand_count, .. } = m[user];
    keep_operand(m, user, 0, first);
    keep_operand(m, user, 1, second);
    for index in 2..operand_count as usize {
        keep_operand(m, user, index, m.raw_operands(user)[index]);
    }
}

#[inline(always)]
fn keep_operand(m: &mut Module, user: Value, index: usize, operand: Value) {
    let is_indirect = m.op(operand).is_indirect();
    keep(m, operand);
    if is_indirect {
        keep_behind(m, user, index);
    }
}

#[inline(never)]
fn keep_behind(m: &mut Module, user: Value, index: usize) {
    let operand = m.resolve_arg(user, index);
    if m.op(operand).is_derived_place() { keep_inputs(m, operand) } else { keep(m, operand) }
}

/// Returns whether anything is left inside `construct`.
#[inline(never)]
fn sweep_inside(m: &mut Module, construct: Value, mut is_in_loop: bool) -> bool {
    // Only in a loop can a store be read by what comes before it.
    if let (Op::Loop(body, continuing), false) = (m.op(construct), is_in_loop) {
        [body, continuing].into_iter().for_each(|block| keep_read_variables(m, block));
        is_in_loop = true;
    }
    // With no `continue`, the continuing block sees all of the body.
    let is_one_scope = matches!(m.op(construct), Op::Loop(..)) && !m.has(Has::CONTINUE);
    if is_one_scope {
        note_escapes(m, m.child(construct, 0));
    }
    let mut has_contents = false;
    for index in m.child_indices(construct).rev() {
        let child = m.child(construct, index);
        if !m.blocks[child].is_empty() {
            if !is_one_scope || index > 0 {
                note_escapes(m, child);
            }
            sweep(m, child, is_in_loop);
            has_contents |= !m.blocks[child].is_empty();
        }
    }
    has_contents
}

/// For a block of which only what comes after has been swept so far.
fn note_escapes(m: &mut Module, block: Block) {
    if m.blocks[block].iter().any(|&value| is_live(m, value)) {
        m.contents |= Has::ESCAPE;
    }
}
