//! Puts each instruction that uses a chosen place in a switch, with a case for each place that it may be.

use crate::{Edit, Has, Module, Op, Result, Value, Values};

pub fn lower_choices(m: &mut Module) -> Result {
    if !m.has(Has::RARE) {
        return Ok(());
    }
    m.try_rewrite_all(|m, value| {
        Ok(if first_choice(m, value).is_some() { Edit::Replace(place_for_each_choice(m, value)) } else { Edit::Keep })
    })
}

fn first_choice(m: &Module, value: Value) -> Option<Value> {
    m.args(value).map(|arg| m.root(arg)).find(|&root| m.op(root) == Op::Choice)
}

fn place_for_each_choice(m: &mut Module, value: Value) -> Value {
    let Some(choice) = first_choice(m, value).filter(|_| !m.is_overgrown()) else {
        m.place(value);
        return value;
    };
    m.pick(m.arg(choice, 0), m.arg_count(choice) as u32 - 1, m.ty(value), |m, index| {
        let copy = m.copy(value);
        for (position, arg) in m.arg_list(value).into_iter().enumerate() {
            if m.root(arg) == choice {
                let path: Values = m.path(arg).collect();
                let place = m.access(m.arg(choice, 1 + index as usize), &path);
                m.set_arg(copy, position, place);
            }
        }
        place_for_each_choice(m, copy)
    })
}
