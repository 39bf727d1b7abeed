//! Leaves only the `break` of the C family, which exits the innermost loop or switch.
//!
//! An `if` that is left early goes inside a switch of one case, which unlike a loop lets `continue` through. A break
//! from further inside sets a flag and leaves one construct at a time.

use crate::{Block, Case, Has, Module, Op, Type, Value, Values};

/// A construct to break out of, and the flag that says so.
type Escapes = Vec<(Value, Value)>;

pub fn lower_long_exits(m: &mut Module) {
    if !m.has(Has::BREAK) {
        return;
    }
    let mut left_ifs = Vec::new();
    m.visit_constructs(&mut |around| {
        for index in m.child_indices(around) {
            if let Some(&last) = m.blocks[m.child(around, index)].last()
                && let Op::Break(construct) = m.op(last)
                && let Op::If(..) = m.op(construct)
            {
                left_ifs.push(construct);
            }
        }
    });
    // A loop inside another is never left by the outer one's break.
    if left_ifs.is_empty() && !m.has(Has::SWITCH) {
        return;
    }
    for construct in left_ifs {
        if let Op::If(..) = m.op(construct) {
            wrap_in_switch(m, construct);
        }
    }
    for function in m.live_functions() {
        lower(m, m.functions[function].body, Value::NONE, &mut Escapes::new());
    }
}

fn wrap_in_switch(m: &mut Module, construct: Value) {
    let inner = m.copy(construct);
    let selector = m.u32(0);
    let body = match m.op(inner) {
        Op::If(then, _) if m.is_plain_block(inner) => then,
        _ => m.block(|m| m.place(inner)),
    };
    m[construct].op = Op::Switch(m.cases.push(vec![Case { selectors: Values::new(), is_default: true, body }]));
    m.set_args(construct, &[selector]);
}

fn lower(m: &mut Module, block: Block, innermost: Value, escapes: &mut Escapes) {
    let mark = m.begin();
    for index in 0..m.blocks[block].len() {
        let value = m.blocks[block][index];
        m.origin = m[value].origin;
        let mut inner = Escapes::new();
        match m.op(value) {
            Op::Break(target) if target != innermost => {
                let known = escapes.iter().find(|it| it.0 == target).map(|it| it.1);
                let flag = known.unwrap_or_else(|| m.named_local("leaving", Type::BOOL));
                let set = m.bool(true);
                escapes.extend(known.is_none().then_some((target, flag)));
                m.store(flag, set);
                m[value].op = Op::Break(innermost);
            }
            Op::If(then, otherwise) => [then, otherwise].into_iter().for_each(|it| lower(m, it, innermost, escapes)),
            Op::Switch(_) | Op::Loop(..) => {
                m.children(value).into_iter().for_each(|it| lower(m, it, value, &mut inner));
            }
            _ => {}
        }
        for &(_, flag) in &inner {
            let clear = m.bool(false);
            m.store(flag, clear);
        }
        m.place(value);
        for (target, flag) in inner {
            let is_set = m.load(flag);
            let otherwise = m.empty_block();
            let then = m.block(|m| m.statement(Op::Break(target), &[]));
            lower(m, then, innermost, escapes);
            m.statement(Op::If(then, otherwise), &[is_set]);
        }
    }
    m.finish(mark, block);
}
