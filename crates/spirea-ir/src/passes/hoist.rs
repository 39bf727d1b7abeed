//! Carries through a variable each value that is used outside the block that declares it.
//!
//! It runs right after [`remove_dead_code`](super::remove_dead_code), which tells whether there can be one.

use rustc_hash::FxHashMap;

use crate::analysis::Scopes;
use crate::{Edit, Has, Module, Op, Value, Values};

pub fn hoist_escaping_values(m: &mut Module) {
    if !m.has(Has::ESCAPE) {
        debug_assert!(escaping_values(m, &Scopes::of(m)).is_empty());
        return;
    }
    let scopes = Scopes::of(m);
    let escapes = |m: &Module, user, input| !m.op(input).floats() && !scopes.sees(user, input);
    let mut variables = escaping_values(m, &scopes);
    if variables.is_empty() {
        return;
    }
    reuse_loop_variables(m, &scopes, &mut variables);
    m.rewrite_all(|m, value| {
        m.map_inputs(value, &mut |m, input| if escapes(m, value, input) { m.load(variables[&input]) } else { input });
        let Some(variable @ &mut Value::NONE) = variables.get_mut(&value) else { return Edit::Keep };
        let name = std::mem::take(&mut m[value].name);
        *variable = m.local(name, m.ty(value));
        m.place(value);
        m.store(*variable, value);
        Edit::Remove
    });
}

/// Each value that escapes, with room for its variable.
fn escaping_values(m: &Module, scopes: &Scopes) -> FxHashMap<Value, Value> {
    let mut variables = FxHashMap::default();
    m.visit_all(|_, user| {
        m.inputs(user, &mut |input| {
            if scopes.hides(input, user) {
                variables.insert(input, Value::NONE);
            }
        });
    });
    variables
}

/// A loop that changes a variable only in its continuing block, and never ends there, leaves in it what the last
/// iteration's first instructions loaded. Such a load needs no second variable to get out.
#[cold]
fn reuse_loop_variables(m: &Module, scopes: &Scopes, variables: &mut FxHashMap<Value, Value>) {
    let mut writes = FxHashMap::<Value, Values>::default();
    m.visit_all(|_, value| {
        for place in m.args(value).filter(|&arg| m.op(value) != Op::Load && m.op(arg).is_place()) {
            writes.entry(m.root(place)).or_default().push(value);
        }
    });
    m.visit_all(|_, value| {
        let Op::Loop(body, continuing) = m.op(value) else { return };
        let step = &m.blocks[continuing];
        if step.last().is_some_and(|&last| m.op(last) == Op::BreakIf) {
            return;
        }
        for &load in m.blocks[body].iter().take_while(|&&first| m.op(first) == Op::Load) {
            let local = m.arg(load, 0);
            let position = |&value: &Value| scopes.position(value);
            let is_in_step = |write: &Value| step.binary_search_by_key(&position(write), position).is_ok();
            let are_harmless =
                |all: &Values| all[all.partition_point(|it| position(it) < position(&load))..].iter().all(is_in_step);
            if m.op(local) == Op::Local && writes.get(&local).is_some_and(are_harmless) {
                variables.entry(load).and_modify(|variable| *variable = local);
            }
        }
    });
}
