//! Takes 64-bit integers out of the places where a pair of words cannot stand.

use rustc_hash::{FxHashMap, FxHashSet};
use spirea_ir::{Binary, Cases, Edit, Math, Module, Op, Result, Type, Value};

use super::{NumberRules, widened};
use crate::refusal::UNSUPPORTED_OPERATION;

/// No float has an exponent of this size.
const EXPONENT_LIMIT: f64 = 4096.0;

/// Makes a word of each distance, count of bits, exponent and selector.
pub(super) fn shorten_counts(m: &mut Module, rules: NumberRules) -> Result {
    let shorten = |m: &mut Module, count: Value| m.convert(count, widened(m.ty(count)));
    m.try_rewrite_all(|m, user| {
        for (index, operand) in m.arg_list(user).into_iter().enumerate() {
            let ty = m.ty(operand);
            let short = match (m.op(user), index) {
                (Op::Binary(Binary::ShiftLeft | Binary::ShiftRight), 1)
                | (Op::Math(Math::ExtractBits), 1..)
                | (Op::Math(Math::InsertBits), 2..) => shorten(m, operand),
                (Op::Math(Math::Ldexp), 1) if rules.is_long(ty) => {
                    let [least, greatest] = [-EXPONENT_LIMIT, EXPONENT_LIMIT].map(|end| m.number(ty, end));
                    let clamped = m.math(Math::Clamp, &[operand, least, greatest]);
                    shorten(m, clamped)
                }
                (Op::Switch(cases), _) if rules.is_long(ty) => number_cases(m, cases, operand),
                _ => continue,
            };
            m.set_arg(user, index, short);
        }
        Ok(Edit::Keep)
    })
}

/// Gives the cases numbers from 1 on. Returns the number that `selector` picks, or 0.
fn number_cases(m: &mut Module, cases: Cases, selector: Value) -> Value {
    let mut picked = m.u32(0);
    let mut all = std::mem::take(&mut m.cases[cases]);
    for (number, label) in (1..).zip(all.iter_mut().flat_map(|case| &mut case.selectors)) {
        let is_match = m.binary(Binary::Equal, selector, *label);
        *label = m.u32(number);
        picked = m.select(is_match, *label, picked);
    }
    m.cases[cases] = all;
    picked
}

/// An override's expression cannot call a helper, so each function works out for itself those that have such integers.
pub(super) fn sink_override_expressions(m: &mut Module, rules: NumberRules) -> Result {
    let holds_long = |m: &Module, ty: Type| m.types.find(ty, |part| rules.is_long(part)).is_some();
    let mut sunk = Vec::new();
    let mut is_sunk = FxHashSet::default();
    m.rewrite(m.overrides, |m, value| {
        let needs_pairs = |it: Value| holds_long(m, m.ty(it)) || is_sunk.contains(&it);
        if !needs_pairs(value) && !m.args(value).any(needs_pairs) {
            return Edit::Keep;
        }
        sunk.push(value);
        is_sunk.insert(value);
        Edit::Remove
    });
    if sunk.is_empty() {
        return Ok(());
    }
    check_sizes(m, rules, &is_sunk)?;
    for function in m.live_functions() {
        let body = m.functions[function].body;
        let mut uses_any = false;
        m.visit(body, &mut |user| m.inputs(user, &mut |input| uses_any |= is_sunk.contains(&input)));
        if !uses_any {
            continue;
        }
        let copies: FxHashMap<Value, Value> = sunk.iter().map(|&value| (value, m.copy(value))).collect();
        m.prepend(body, |m| sunk.iter().for_each(|value| m.place(copies[value])));
        m.rewrite(body, |m, user| {
            m.map_inputs(user, &mut |_, input| copies.get(&input).copied().unwrap_or(input));
            Edit::Keep
        });
        m.check_growth()?;
    }
    Ok(())
}

/// Sizes must be known when the pipeline is made.
fn check_sizes(m: &mut Module, rules: NumberRules, is_sunk: &FxHashSet<Value>) -> Result {
    let mut sizes = Vec::new();
    m.visit_declared_values(&mut |value| sizes.push(value));
    m.visit_all(|_, value| sizes.extend((m.op(value) == Op::Require).then(|| m.arg(value, 0))));
    let Some(size) = sizes.into_iter().find(|size| is_sunk.contains(size)) else { return Ok(()) };
    m.origin = m[size].origin;
    let message = format_args!("{} cannot work out a size from overrides in 64 bits", rules.target.language);
    Err(m.refuse(UNSUPPORTED_OPERATION, message).help("work the size out in 32 bits"))
}
