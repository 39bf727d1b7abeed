//! Turns the branches that compilers make of `&&` and `||` back into operators.
//!
//! The right side's instructions move out of the branch, and the writer may put some of them before the operator. That
//! does no harm unless one is a load that the left side guards: out of bounds, or in a race, it is a dynamic error.
//! Such a side waits until no other pass is left, and is rebuilt only if all of it can be written inside the operator.

use rustc_hash::FxHashMap;
use spirea_ir::passes::remove_dead_code;
use spirea_ir::{Arena, Binary, Block, Edit, Effects, Has, Marks, Module, Name, Op, Space, Type, Value};

/// The most operations in a guarded right side, which cannot be split into statements.
const MAX_GUARDED: usize = 40;

pub fn rebuild_short_circuits(m: &mut Module) {
    rebuild(m, |m, right_side| m.blocks[right_side].iter().all(|&value| is_safe_anywhere(m, value)));
}

pub fn rebuild_guarded_short_circuits(m: &mut Module) {
    if rebuild(m, mark_as_guarded) {
        remove_dead_code(m);
    }
}

fn is_safe_anywhere(m: &Module, value: Value) -> bool {
    let place = m.arg(value, 0);
    let is_in_range =
        |(ty, index): (Type, Value)| m.constant_index(index).is_some_and(|it| Some(it) < m.types.part_count(ty));
    let is_shared = match m.op(m.root(place)) {
        Op::Global(global) => matches!(m.globals[global].space, Space::Storage | Space::Workgroup),
        op => op == Op::Deref,
    };
    match m.op(value) {
        Op::Load => !is_shared && m.steps(place).all(is_in_range),
        _ => m.effects(value) != Effects::READS,
    }
}

/// Has the writer keep a right side inside its operator, if it is one small expression.
fn mark_as_guarded(m: &mut Module, right_side: Block) -> bool {
    let Some((&store, before)) = m.blocks[right_side].split_last() else { return false };
    let mut uses = FxHashMap::from_iter([(m.arg(store, 1), 1)]);
    let mut guarded = Vec::new();
    for &value in before.iter().rev() {
        let Some(&count) = uses.get(&value) else { continue };
        if m.op(value) == Op::Let && m.op(m.arg(value, 0)).is_literal() {
            continue;
        } else if count > 1 || m.op(value) == Op::Let || m[value].name != Name::NONE || guarded.len() == MAX_GUARDED {
            return false;
        }
        m.inputs(value, &mut |input| *uses.entry(input).or_default() += 1);
        guarded.push(value);
    }
    guarded.into_iter().for_each(|value| m[value].marks |= Marks::GUARDED);
    true
}

/// Rebuilds each operator whose right side it `takes`. Returns whether there was one.
fn rebuild(m: &mut Module, takes: fn(&mut Module, Block) -> bool) -> bool {
    if !m.has(Has::BOOLEAN_PHI) {
        return false;
    }
    let mut mentions = m.value_table::<u8>();
    let mut ends_block = m.value_table::<bool>();
    m.visit_all(|_, value| {
        m.inputs(value, &mut |input| mentions[input] = mentions[input].saturating_add(1));
        if m.op(value).has_blocks() {
            let children = m.children(value);
            children.iter().filter_map(|&child| m.blocks[child].last()).for_each(|&last| ends_block[last] = true);
        }
    });
    // The variable of the branch just rebuilt, with its value. Only a load of it can follow.
    let mut rebuilt = None;
    let mut has_changed = false;
    m.rewrite_all(|m, value| {
        if let Some((variable, result)) = rebuilt.take()
            && m.op(value) == Op::Load
            && m.arg(value, 0) == variable
        {
            mentions[variable] = 0;
            return Edit::Replace(result);
        }
        let Some((variable, op, left, right_side)) = recognize(m, value, &mentions) else { return Edit::Keep };
        if !takes(m, right_side) {
            return Edit::Keep;
        }
        let store = m.blocks[right_side].pop().unwrap_or_default();
        m.splice(right_side);
        let result = m.binary(op, left, m.arg(store, 1));
        m.store(variable, result);
        // What comes after the end of a block, such as an `else`, need not run after it.
        rebuilt = (!ends_block[value]).then_some((variable, result));
        has_changed = true;
        Edit::Remove
    });
    has_changed
}

/// Matches `if left { ...; variable = right } else { variable = left }`, and the same for `!left`.
fn recognize(m: &Module, branch: Value, mentions: &Arena<Value, u8>) -> Option<(Value, Binary, Value, Block)> {
    let Op::If(then, otherwise) = m.op(branch) else { return None };
    let (&[shortcut], [before @ .., store]) = (&m.blocks[otherwise][..], &m.blocks[then][..]) else { return None };
    let [variable, left] = m.first_args(shortcut);
    let condition = m.arg(branch, 0);
    let op = if left == condition { Binary::And } else { m.are_opposite(left, condition).then_some(Binary::Or)? };
    let sets_variable = |it: Value| m.op(it) == Op::Store && m.arg(it, 0) == variable;
    // A store that an inner operator left behind is read by nothing.
    let is_harmless = |&it: &Value| match m.op(it) {
        Op::Store => m.op(m.arg(it, 0)) == Op::Local && mentions[m.arg(it, 0)] == 0,
        _ => Effects::READS.contains(m.effects(it)),
    };
    let is_phi = m.op(variable) == Op::Local && mentions[variable] == 3;
    (is_phi && sets_variable(shortcut) && sets_variable(*store) && before.iter().all(is_harmless))
        .then_some((variable, op, left, then))
}
