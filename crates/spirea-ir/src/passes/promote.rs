//! Turns a local variable that is set once, and only read after that, into a named value.

use rustc_hash::FxHashSet;

use crate::analysis::Scopes;
use crate::{Edit, Handle, Has, Module, Name, Op, Value};

#[derive(Clone, Copy, Default)]
enum State {
    #[default]
    Unseen,
    SetBy(Value),
    /// It must stay a variable.
    Kept,
}

pub fn promote_variables(m: &mut Module) {
    let scopes = m.has(Has::BLOCKS).then(|| Scopes::of(m));
    let made_before = m.size();
    // Without blocks, each instruction sees all that come before it.
    let sees = |user, definition| scopes.as_ref().is_none_or(|scopes| scopes.sees(user, definition));
    let mut states = m.value_table::<State>();
    m.visit_all(|_, value| {
        let op @ (Op::Load | Op::Store | Op::Call(_)) = m.op(value) else { return };
        let place = m.arg(value, 0);
        if matches!(m.op(m.root(place)), Op::Global(_)) {
            return;
        }
        match (op, states[m.root(place)]) {
            (Op::Store, State::Unseen) if matches!(m.op(place), Op::Local) => states[place] = State::SetBy(value),
            (Op::Load, State::SetBy(store)) if sees(value, store) && reads_well(m, place, m.arg(store, 1)) => {}
            (Op::Load | Op::Store, _) => states[m.root(place)] = State::Kept,
            _ => {
                m.args(value).filter(|&arg| m.op(arg).is_place()).for_each(|arg| states[m.root(arg)] = State::Kept);
            }
        }
    });
    let overrides: FxHashSet<Value> = m.blocks[m.overrides].iter().copied().collect();
    m.rewrite_all(|m, value| {
        let op = m.op(value);
        if !matches!(op, Op::Load | Op::Store | Op::Extract | Op::Swizzle(_)) {
            return Edit::Keep;
        }
        let place = m.arg(value, 0);
        let variable = m.root(place);
        match (op, states.get(variable)) {
            (Op::Store, Some(State::SetBy(_))) => {
                if m[variable].name != Name::NONE {
                    let operand = m.arg(value, 1);
                    let is_in_function =
                        operand.index() < made_before && !m.op(operand).floats() && !overrides.contains(&operand);
                    let is_free = m[operand].name == Name::NONE && is_in_function;
                    let named = if is_free { operand } else { m.emit(Op::Let, m.ty(operand), &[operand]) };
                    m[named].name = m[variable].name;
                    m.set_arg(value, 1, named);
                }
                Edit::Remove
            }
            (Op::Load, Some(&State::SetBy(store))) => Edit::Replace(m.load_from(m.arg(store, 1), place)),
            // Earlier passes, and this one, bring parts and wholes together.
            (Op::Swizzle(picks), _)
                if matches!(m.op(place), Op::Swizzle(_) | Op::Construct) && m[place].name == Name::NONE =>
            {
                Edit::Replace(m.swizzle(place, &picks[..m.ty(value).components() as usize]))
            }
            (Op::Extract, _) => m.known_part(place, m.arg(value, 1)).map_or(Edit::Keep, Edit::Replace),
            _ => Edit::Keep,
        }
    });
}

/// Indexing an array value at run time makes the driver copy it, unless it is a literal.
fn reads_well(m: &Module, place: Value, contents: Value) -> bool {
    m.ty(contents).scalar().is_some()
        || m.op(contents).is_literal()
        || m.path(place).all(|index| m.op(index).is_literal())
}
