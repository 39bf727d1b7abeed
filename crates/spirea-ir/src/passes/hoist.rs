//! Carries through a variable each value that is used outside the block that declares it.

use rustc_hash::FxHashMap;

use crate::analysis::Scopes;
use crate::*;

pub fn hoist_escaping_values(m: &mut Module) {
    if !m.has(Op::has_blocks) {
        return;
    }
    let scopes = Scopes::of(m);
    let escapes = |m: &Module, user, input| !m.op(input).floats() && !scopes.sees(user, input);
    let mut variables = FxHashMap::default();
    m.visit_all(|_, user| {
        m.inputs(user, &mut |input| {
            if escapes(m, user, input) {
                variables.insert(input, Value::NONE);
            }
        });
    });
    if variables.is_empty() {
        return;
    }
    m.rewrite_all(|m, value| {
        m.map_inputs(value, &mut |m, input| if escapes(m, value, input) { m.load(variables[&input]) } else { input });
        let Some(variable) = variables.get_mut(&value) else { return Edit::Keep };
        let name = std::mem::take(&mut m[value].name);
        *variable = m.local(name, m.ty(value));
        m.place(value);
        m.store(*variable, value);
        Edit::Remove
    });
}
