//! Turns a local variable that is set once, and only read after that, into a named value.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;

use crate::analysis::Scopes;
use crate::{Arena, Block, Edit, FlagTable, Handle, Module, Name, Op, Value};

#[derive(Clone, Copy, Default)]
enum State {
    #[default]
    Unseen,
    SetBy {
        store: Value,
        block: Block,
    },
    /// It must stay a variable.
    Kept,
}

pub fn promote_variables(m: &mut Module) {
    let made_before = m.size();
    let mut survey = Survey { states: m.value_table(), is_open: m.blocks.flag_table(), scopes: OnceCell::new() };
    m.call_order.iter().for_each(|&function| survey.block(m, m.functions[function].body));
    let states = survey.states;
    let overrides: FxHashSet<Value> = m.blocks[m.overrides].iter().copied().collect();
    m.rewrite_all(|m, value| {
        let op = m.op(value);
        if !matches!(op, Op::Load | Op::Store | Op::Extract | Op::Swizzle(_)) {
            return Edit::Keep;
        }
        let place = m.arg(value, 0);
        let variable = m.root(place);
        match (op, states.get(variable)) {
            (Op::Store, Some(State::SetBy { .. })) => {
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
            (Op::Load, Some(&State::SetBy { store, .. })) => Edit::Replace(m.load_from(m.arg(store, 1), place)),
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

struct Survey {
    states: Arena<Value, State>,
    /// Whether the walk is inside a block.
    is_open: FlagTable<Block>,
    /// Only a load after the block of its store needs these.
    scopes: OnceCell<Scopes>,
}

impl Survey {
    fn block(&mut self, m: &Module, block: Block) {
        self.is_open[block] = true;
        for &value in &m.blocks[block] {
            let op = m.op(value);
            if matches!(op, Op::Load | Op::Store) {
                self.access(m, value, block);
            } else if op.has_blocks() {
                m.child_indices(value).for_each(|index| self.block(m, m.child(value, index)));
            } else if let Op::Call(_) = op {
                self.call(m, value);
            }
        }
        self.is_open[block] = false;
    }

    #[inline]
    fn access(&mut self, m: &Module, access: Value, block: Block) {
        let place = m.arg(access, 0);
        let variable = m.root(place);
        if !matches!(m.op(variable), Op::Local) {
            return;
        }
        let is_store = matches!(m.op(access), Op::Store);
        self.states[variable] = match self.states[variable] {
            State::Unseen if is_store && place == variable => State::SetBy { store: access, block },
            State::SetBy { store, block }
                if !is_store
                    && (self.is_open[block] || self.sees(m, access, store))
                    && reads_well(m, place, m.arg(store, 1)) =>
            {
                return;
            }
            _ => State::Kept,
        };
    }

    #[cold]
    fn sees(&self, m: &Module, load: Value, store: Value) -> bool {
        self.scopes.get_or_init(|| Scopes::of(m)).sees(load, store)
    }

    fn call(&mut self, m: &Module, call: Value) {
        m.args(call).filter(|&arg| m.op(arg).is_place()).for_each(|arg| self.states[m.root(arg)] = State::Kept);
    }
}

/// Indexing an array value at run time makes the driver copy it, unless it is a literal.
fn reads_well(m: &Module, place: Value, contents: Value) -> bool {
    m.ty(contents).scalar().is_some()
        || m.op(contents).is_literal()
        || m.path(place).all(|index| m.op(index).is_literal())
}
