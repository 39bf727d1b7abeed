//! Turns the branches that compilers make of `&&` and `||` back into operators.
//!
//! The right side's instructions move out of the branch, and the writer may put some of them before the operator. That
//! does no harm unless one has an effect, or is a load that the left side guards: out of bounds, or in a race, it is a
//! dynamic error. Such a side waits until no other pass is left, and is rebuilt only if all of it can be written inside
//! the operator.

use rustc_hash::FxHashMap;
use spirea_ir::passes::remove_dead_code;
use spirea_ir::{Arena, Binary, Block, Edit, Effects, Has, Marks, Module, Name, Op, Space, Type, Value, Values};

/// The most operations in a guarded right side, which cannot be split into statements.
const MAX_GUARDED: usize = 40;

/// How many instructions mention each variable.
type Mentions = Arena<Value, u8>;

pub fn rebuild_short_circuits(m: &mut Module) {
    rebuild(m, |m, before, _, mentions| {
        before.iter().all(|&value| is_safe_anywhere(m, value) || is_left_behind(m, value, mentions))
    });
}

pub fn rebuild_guarded_short_circuits(m: &mut Module) {
    let operators = rebuild(m, mark_as_guarded);
    if !operators.is_empty() {
        operators.into_iter().for_each(|operator| m[operator].marks |= Marks::GUARDS);
        remove_dead_code(m);
    }
}

/// Whether `value` is the store of an inner operator's result, which nothing reads.
fn is_left_behind(m: &Module, value: Value, mentions: &Mentions) -> bool {
    let place = m.arg(value, 0);
    m.op(value) == Op::Store && m.op(place) == Op::Local && mentions[place] == 0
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
        _ => m.effects(value).is_empty(),
    }
}

/// Has the writer keep a right side inside its operator, if what comes `before` is one small expression for `right`.
fn mark_as_guarded(m: &mut Module, before: &[Value], right: Value, mentions: &Mentions) -> bool {
    let mut uses = FxHashMap::from_iter([(right, 1)]);
    let mut guarded = Vec::new();
    for &value in before.iter().rev() {
        match uses.get(&value) {
            None if Effects::READS.contains(m.effects(value)) || is_left_behind(m, value, mentions) => continue,
            Some(_) if m.op(value) == Op::Let && m.op(m.arg(value, 0)).is_literal() => continue,
            Some(1) if m.op(value) != Op::Let && m[value].name == Name::NONE && guarded.len() < MAX_GUARDED => {}
            _ => return false,
        }
        m.inputs(value, &mut |input| *uses.entry(input).or_default() += 1);
        guarded.push(value);
    }
    if effects_in_any_order(m, right, &guarded).is_none() {
        return false;
    }
    guarded.into_iter().for_each(|value| m[value].marks |= Marks::GUARDED);
    true
}

/// The effects of `value` as one expression of `parts`, unless they depend on the order in which a language takes
/// operands, or on whether it skips one.
fn effects_in_any_order(m: &Module, value: Value, parts: &[Value]) -> Option<Effects> {
    let op = m.op(value);
    if !parts.contains(&value) {
        // The writer may move it here, with the loads that it is made of.
        let stays = op.floats() || m[value].name != Name::NONE;
        return Some(if stays { Effects::empty() } else { Effects::READS });
    }
    let mut inputs = Values::new();
    m.inputs(value, &mut |input| inputs.push(input));
    let is_logical = matches!(op, Op::Binary(Binary::And | Binary::Or)) && m.ty(value) == Type::BOOL;
    let was_branch = is_logical && m[m.arg(value, 1)].marks.contains(Marks::GUARDED);
    let mut all = Effects::empty();
    for (index, &input) in inputs.iter().enumerate() {
        let own = effects_in_any_order(m, input, parts)?;
        let is_order_seen = (all | own).contains(Effects::WRITES) && !all.is_empty() && !own.is_empty();
        let is_skip_seen = is_logical && index == 1 && !Effects::READS.contains(own);
        if !was_branch && (is_order_seen || is_skip_seen) {
            return None;
        }
        all |= own;
    }
    match op {
        Op::Call(_) if m.args(value).any(|argument| m.op(argument).is_place()) => None,
        Op::Load if is_safe_from_calls(m, m.arg(value, 0)) => Some(all),
        _ => Some(all | m.effects(value)),
    }
}

/// Whether a function that is passed no place cannot write this one.
fn is_safe_from_calls(m: &Module, place: Value) -> bool {
    match m.op(m.root(place)) {
        Op::Global(global) => matches!(m.globals[global].space, Space::Uniform | Space::PushConstant),
        op => op != Op::Deref,
    }
}

/// Rebuilds each operator whose right side it `takes`, given that side's instructions and its value. Returns them.
fn rebuild(m: &mut Module, takes: fn(&mut Module, &[Value], Value, &Mentions) -> bool) -> Vec<Value> {
    let mut operators = Vec::new();
    if !m.has(Has::BOOLEAN_PHI) {
        return operators;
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
    m.rewrite_all(|m, value| {
        if let Some((variable, result)) = rebuilt.take()
            && m.op(value) == Op::Load
            && m.arg(value, 0) == variable
        {
            mentions[variable] = 0;
            return Edit::Replace(result);
        }
        let Some((variable, op, left, right_side)) = recognize(m, value, &mentions) else { return Edit::Keep };
        let mut before = Values::from_slice(&m.blocks[right_side]);
        let right = m.arg(before.pop().unwrap_or_default(), 1);
        if !takes(m, &before, right, &mentions) {
            return Edit::Keep;
        }
        m.blocks[right_side].pop();
        m.splice(right_side);
        let result = m.binary(op, left, right);
        m.store(variable, result);
        // What comes after the end of a block, such as an `else`, need not run after it.
        rebuilt = (!ends_block[value]).then_some((variable, result));
        operators.push(result);
        Edit::Remove
    });
    operators
}

/// Matches a branch with `...; variable = right` on one side, and only `variable = left` on the other, where `left` is
/// the condition or its opposite.
fn recognize(m: &Module, branch: Value, mentions: &Mentions) -> Option<(Value, Binary, Value, Block)> {
    let Op::If(then, otherwise) = m.op(branch) else { return None };
    let condition = m.arg(branch, 0);
    [(then, otherwise, false), (otherwise, then, true)].into_iter().find_map(|(right_side, other, skips_if)| {
        let (&[shortcut], &[.., store]) = (&m.blocks[other][..], &m.blocks[right_side][..]) else { return None };
        let [variable, mut left] = m.first_args(shortcut);
        let sets_variable = |it: Value| m.op(it) == Op::Store && m.arg(it, 0) == variable;
        let is_phi = m.op(variable) == Op::Local && m.ty(variable) == Type::BOOL && mentions[variable] == 3;
        if !(is_phi && sets_variable(shortcut) && sets_variable(store)) {
            return None;
        }
        // Some compilers store the literal that the condition is known to be.
        if m.op(left) == Op::Constant(skips_if.into()) {
            left = condition;
        }
        let decides =
            if left == condition { skips_if } else { m.are_opposite(left, condition).then_some(!skips_if)? };
        Some((variable, if decides { Binary::Or } else { Binary::And }, left, right_side))
    })
}
