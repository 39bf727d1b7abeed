//! Joins cases that fall into each other into one, whose parts each test whether the chain has been entered yet.
//!
//! No code is copied, so barriers and derivatives in a shared tail still run together.

use crate::{Binary, Block, Case, Edit, Has, Module, Op, Type, Value, Values};

pub fn lower_fallthrough(m: &mut Module) {
    if !m.has(Has::FALLTHROUGH) {
        return;
    }
    m.rewrite_all(|m, switch| {
        if let Op::Switch(handle) = m.op(switch) {
            // Inner switches are done, so each `Fallthrough` inside is this one's.
            let cases: Vec<_> =
                std::mem::take(&mut m.cases[handle]).into_iter().map(|it| (falls(m, it.body), it)).collect();
            let chains = cases.split_inclusive(|(falls, _)| falls.is_empty());
            m.cases[handle] = chains.map(|chain| join(m, m.arg(switch, 0), chain)).collect();
        }
        Edit::Keep
    });
}

fn falls(m: &Module, body: Block) -> Values {
    let mut jumps = Values::new();
    m.visit(body, &mut |value| jumps.extend((m.op(value) == Op::Fallthrough).then_some(value)));
    jumps
}

fn join(m: &mut Module, selector: Value, chain: &[(Values, Case)]) -> Case {
    let selectors = |cases: &[(Values, Case)]| cases.iter().flat_map(|it| it.1.selectors.clone()).collect::<Values>();
    let body = m.block(|m| {
        let mut is_entered = None;
        for (index, (jumps, case)) in chain.iter().enumerate() {
            if jumps.is_empty() {
                return m.splice(case.body);
            }
            let condition = if case.is_default {
                let is_later = is_any(m, selector, &selectors(&chain[index + 1..]), None);
                m.not(is_later)
            } else {
                is_any(m, selector, &case.selectors, is_entered)
            };
            is_entered = Some(condition);
            let otherwise = m.empty_block();
            let guard = m.emit(Op::If(case.body, otherwise), Type::Void, &[condition]);
            jumps.iter().for_each(|&jump| m[jump].op = Op::Break(guard));
            m.contents |= Has::BREAK;
        }
    });
    Case { selectors: selectors(chain), is_default: chain.iter().any(|it| it.1.is_default), body }
}

/// Whether `already` holds, or `selector` is one of `choices`.
fn is_any(m: &mut Module, selector: Value, choices: &[Value], already: Option<Value>) -> Value {
    let found = choices.iter().fold(already, |found, &choice| {
        let is_equal = m.binary(Binary::Equal, selector, choice);
        Some(found.map_or(is_equal, |found| m.binary(Binary::Or, found, is_equal)))
    });
    found.unwrap_or_else(|| m.bool(false))
}
