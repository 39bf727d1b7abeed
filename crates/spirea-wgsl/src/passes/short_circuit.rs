//! Turns the branches that compilers make of `&&` and `||` back into operators.
//!
//! The right side may load, and so be read although the left would have guarded it. In WGSL no load can fault.

use super::prelude::*;

pub(super) fn rebuild_short_circuits(m: &mut Module) {
    if !m.has(Has::BOOLEAN_PHI) {
        return;
    }
    let mut mentions = m.value_table::<u8>();
    let mut ends_block = m.value_table::<bool>();
    m.visit_all(|_, value| {
        m.inputs(value, &mut |input| mentions[input] = mentions[input].saturating_add(1));
        m.children(value).iter().filter_map(|&child| m.blocks[child].last()).for_each(|&last| ends_block[last] = true);
    });
    // The variable of the branch just rebuilt, with its value. Only a load of it can follow.
    let mut rebuilt = None;
    m.rewrite_all(|m, value| {
        if let Some((variable, result)) = rebuilt.take()
            && m.op(value) == Op::Load
            && m.arg(value, 0) == variable
        {
            mentions[variable] = 0;
            return Edit::Replace(result);
        }
        let Some((variable, op, left, right_side)) = recognize(m, value, &mentions) else { return Edit::Keep };
        let store = m.blocks[right_side].pop().unwrap_or_default();
        m.splice(right_side);
        let result = m.binary(op, left, m.arg(store, 1));
        m.store(variable, result);
        // What comes after the end of a block, such as an `else`, need not run after it.
        rebuilt = (!ends_block[value]).then_some((variable, result));
        Edit::Remove
    });
}

/// Matches `if left { ...; variable = right } else { variable = left }`, and the same for `!left`.
fn recognize(m: &Module, branch: Value, mentions: &Arena<Value, u8>) -> Option<(Value, Binary, Value, Block)> {
    let Op::If(then, otherwise) = m.op(branch) else { return None };
    let (&[shortcut], [before @ .., store]) = (&m.blocks[otherwise][..], &m.blocks[then][..]) else { return None };
    let ([variable, left], condition) = (m.first_args(shortcut), m.arg(branch, 0));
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
