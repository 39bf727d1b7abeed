//! Algebraic rules. Each gives the same bits for all operands, so none reassociates floats or drops an addition of zero.

use std::ops::Range;

use spirea_number::{Number, Scalar};
use spirea_spirv::grammar::Op::{self, *};
use spirea_spirv::{Id, by_opcode};

use self::Term::{Any, Known, Of, Value};
use super::values::commuted;
use super::{Simpler, fold};
use crate::form::{Inst, Marks, Module};

#[derive(Clone, Copy, Debug)]
enum Term {
    /// Any value. One number stands for the same value throughout a rule.
    Any(usize),
    /// Any constant, numbered likewise.
    Known(usize),
    /// 0, 1 or -1 in each component. For an integer, -1 is all ones.
    Value(f64),
    /// An instruction, with its operands in either order if they commute. Inside a result, it must fold.
    Of(Op, &'static [Term]),
}

const X: Term = Any(0);
const Y: Term = Any(1);
const Z: Term = Any(2);
const A: Term = Known(3);
const B: Term = Known(4);
const ZERO: Term = Value(0.0);
const ONE: Term = Value(1.0);
const ALL_ONES: Term = Value(-1.0);
const FALSE: Term = ZERO;
const TRUE: Term = ONE;

/// An opcode, its operands, and what the instruction gives. The rules of one opcode stand together.
#[rustfmt::skip]
const RULES: &[(Op, &[Term], Term)] = &[
    (IAdd, &[X, ZERO], X),
    (IAdd, &[Of(IAdd, &[X, A]), B], Of(IAdd, &[X, Of(IAdd, &[A, B])])),
    (IAdd, &[Of(ISub, &[X, A]), B], Of(IAdd, &[X, Of(ISub, &[B, A])])),
    (IAdd, &[Of(ISub, &[X, Y]), Y], X),
    (IAdd, &[X, Of(SNegate, &[Y])], Of(ISub, &[X, Y])),
    (ISub, &[X, ZERO], X),
    (ISub, &[X, X], ZERO),
    (ISub, &[Of(IAdd, &[X, Y]), Y], X),
    (ISub, &[Of(IAdd, &[X, A]), B], Of(IAdd, &[X, Of(ISub, &[A, B])])),
    (ISub, &[Of(ISub, &[X, A]), B], Of(ISub, &[X, Of(IAdd, &[A, B])])),
    (ISub, &[X, Of(SNegate, &[Y])], Of(IAdd, &[X, Y])),
    (IMul, &[X, ZERO], ZERO),
    (IMul, &[X, ONE], X),
    (IMul, &[Of(IMul, &[X, A]), B], Of(IMul, &[X, Of(IMul, &[A, B])])),
    (UDiv, &[X, ONE], X),
    (SDiv, &[X, ONE], X),
    (UMod, &[X, ONE], ZERO),
    (UMod, &[Of(UMod, &[X, Y]), Y], Of(UMod, &[X, Y])),
    (SNegate, &[Of(SNegate, &[X])], X),

    (BitwiseAnd, &[X, ZERO], ZERO),
    (BitwiseAnd, &[X, ALL_ONES], X),
    (BitwiseAnd, &[X, X], X),
    (BitwiseAnd, &[Of(BitwiseAnd, &[X, A]), B], Of(BitwiseAnd, &[X, Of(BitwiseAnd, &[A, B])])),
    (BitwiseOr, &[X, ZERO], X),
    (BitwiseOr, &[X, ALL_ONES], ALL_ONES),
    (BitwiseOr, &[X, X], X),
    (BitwiseOr, &[Of(BitwiseOr, &[X, A]), B], Of(BitwiseOr, &[X, Of(BitwiseOr, &[A, B])])),
    (BitwiseXor, &[X, ZERO], X),
    (BitwiseXor, &[X, X], ZERO),
    (BitwiseXor, &[Of(BitwiseXor, &[X, Y]), Y], X),
    (BitwiseXor, &[Of(BitwiseXor, &[X, A]), B], Of(BitwiseXor, &[X, Of(BitwiseXor, &[A, B])])),
    (Not, &[Of(Not, &[X])], X),
    (ShiftLeftLogical, &[X, ZERO], X),
    (ShiftRightLogical, &[X, ZERO], X),
    (ShiftRightArithmetic, &[X, ZERO], X),
    (Bitcast, &[Of(Bitcast, &[X])], X),

    (FAdd, &[X, Value(-0.0)], X),
    (FAdd, &[X, Of(FNegate, &[Y])], Of(FSub, &[X, Y])),
    (FSub, &[X, ZERO], X),
    (FSub, &[X, Of(FNegate, &[Y])], Of(FAdd, &[X, Y])),
    (FMul, &[X, ONE], X),
    (FMul, &[Of(FNegate, &[X]), A], Of(FMul, &[X, Of(FNegate, &[A])])),
    (FDiv, &[X, ONE], X),
    (FNegate, &[Of(FNegate, &[X])], X),
    (VectorTimesScalar, &[X, ONE], X),

    (LogicalAnd, &[X, TRUE], X),
    (LogicalAnd, &[X, FALSE], FALSE),
    (LogicalAnd, &[X, X], X),
    (LogicalOr, &[X, TRUE], TRUE),
    (LogicalOr, &[X, FALSE], X),
    (LogicalOr, &[X, X], X),
    (LogicalEqual, &[X, TRUE], X),
    (LogicalEqual, &[X, FALSE], Of(LogicalNot, &[X])),
    (LogicalNotEqual, &[X, FALSE], X),
    (LogicalNotEqual, &[X, TRUE], Of(LogicalNot, &[X])),
    (LogicalNot, &[Of(LogicalNot, &[X])], X),
    (LogicalNot, &[Of(IEqual, &[X, Y])], Of(INotEqual, &[X, Y])),
    (LogicalNot, &[Of(INotEqual, &[X, Y])], Of(IEqual, &[X, Y])),
    (LogicalNot, &[Of(ULessThan, &[X, Y])], Of(UGreaterThanEqual, &[X, Y])),
    (LogicalNot, &[Of(SLessThan, &[X, Y])], Of(SGreaterThanEqual, &[X, Y])),
    (LogicalNot, &[Of(UGreaterThan, &[X, Y])], Of(ULessThanEqual, &[X, Y])),
    (LogicalNot, &[Of(SGreaterThan, &[X, Y])], Of(SLessThanEqual, &[X, Y])),
    (LogicalNot, &[Of(ULessThanEqual, &[X, Y])], Of(UGreaterThan, &[X, Y])),
    (LogicalNot, &[Of(SLessThanEqual, &[X, Y])], Of(SGreaterThan, &[X, Y])),
    (LogicalNot, &[Of(UGreaterThanEqual, &[X, Y])], Of(ULessThan, &[X, Y])),
    (LogicalNot, &[Of(SGreaterThanEqual, &[X, Y])], Of(SLessThan, &[X, Y])),

    (IEqual, &[X, X], TRUE),
    (IEqual, &[Of(Select, &[X, ONE, ZERO]), ONE], X),
    (IEqual, &[Of(Select, &[X, ONE, ZERO]), ZERO], Of(LogicalNot, &[X])),
    (INotEqual, &[X, X], FALSE),
    (INotEqual, &[Of(Select, &[X, ONE, ZERO]), ZERO], X),
    (ULessThan, &[X, X], FALSE),
    (ULessThan, &[X, ZERO], FALSE),
    (UGreaterThanEqual, &[X, X], TRUE),
    (UGreaterThanEqual, &[X, ZERO], TRUE),
    (SLessThan, &[X, X], FALSE),

    (Select, &[TRUE, X, Y], X),
    (Select, &[FALSE, X, Y], Y),
    (Select, &[Z, X, X], X),
    (Select, &[X, TRUE, FALSE], X),
    (Select, &[X, FALSE, TRUE], Of(LogicalNot, &[X])),
    (Select, &[X, Y, X], Of(LogicalAnd, &[X, Y])),
    (Select, &[X, X, Y], Of(LogicalOr, &[X, Y])),
    (Select, &[Of(LogicalNot, &[Z]), X, Y], Of(Select, &[Z, Y, X])),
];

const fn rules_of(op: Op) -> (u8, u8) {
    let mut start = 0;
    while start < RULES.len() && RULES[start].0 as usize != op as usize {
        start += 1;
    }
    let mut end = start;
    while end < RULES.len() && RULES[end].0 as usize == op as usize {
        end += 1;
    }
    (start as u8, end as u8)
}

fn range_of(op: Op) -> Range<usize> {
    static RANGES: [(u8, u8); Op::ALL.len()] = by_opcode!(rules_of);
    let (start, end) = RANGES[op as usize];
    start.into()..end.into()
}

/// What stands among the first two operands. Most instructions lack what each rule needs, and need no more matching.
#[derive(Clone, Copy)]
struct Signs(u64);

impl Signs {
    const NONE: Self = Self(0);
    const REPEAT: Self = Self(1 << 63);
    const CONSTANT: Self = Self(1 << 62);
    /// A constant that may be the number of a [`Value`].
    const VALUE: Self = Self(1 << 61);

    /// Opcodes share the other bits.
    const fn result_of(op: Op) -> Self {
        Self(1 << (op as usize % 32))
    }

    const fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    fn cover(self, needed: Self) -> bool {
        needed.0 & !self.0 == 0
    }

    const fn of_term(term: Term) -> Self {
        match term {
            Any(_) => Self::NONE,
            Known(_) => Self::CONSTANT,
            Value(_) => Self::VALUE,
            Of(op, _) => Self::result_of(op),
        }
    }

    const fn of_terms(terms: &[Term]) -> Self {
        match *terms {
            [Any(first), Any(second), ..] if first == second => Self::REPEAT,
            [first, second, ..] => Self::of_term(first).and(Self::of_term(second)),
            [only] => Self::of_term(only),
            [] => Self::NONE,
        }
    }

    fn of_operand(module: &Module, operand: &Inst) -> Self {
        let is_other_integer = |word: u32| word > 1 && !matches!(word, 0xff | 0xffff | u32::MAX);
        match operand.op {
            Constant if is_other_integer(operand.word(0)) && module[operand.ty].op == TypeInt => Self::CONSTANT,
            _ if operand.is_constant() => Self::CONSTANT.and(Self::VALUE),
            op => Self::result_of(op),
        }
    }
}

static NEEDS: [Signs; RULES.len()] = {
    let mut table = [Signs::NONE; RULES.len()];
    let mut index = 0;
    while index < table.len() {
        table[index] = Signs::of_terms(RULES[index].1);
        index += 1;
    }
    table
};

type Bindings = [Id; 5];

#[inline]
pub(super) fn apply(module: &mut Module, id: Id) -> Option<Simpler> {
    let inst = &module[id];
    let range = Some(range_of(inst.op)).filter(|range| !range.is_empty())?;
    let [left, right] = [inst.id(0), inst.id(1)];
    let signs = Signs::of_operand(module, &module[left])
        .and(Signs::of_operand(module, &module[right]))
        .and(if left == right { Signs::REPEAT } else { Signs::NONE });
    for (needs, rule) in NEEDS[range.clone()].iter().zip(&RULES[range]) {
        if signs.cover(*needs)
            && let Some(simpler) = apply_one(module, id, rule.1, rule.2)
        {
            return Some(simpler);
        }
    }
    None
}

fn apply_one(module: &mut Module, id: Id, operands: &[Term], result: Term) -> Option<Simpler> {
    let inst = &module[id];
    // With its own rounding or flushing, even a product with one may differ from its operand.
    if module.traits.has_float_controls && module[module.lane_type(inst.ty)].op == TypeFloat && inst.op != Select {
        return None;
    }
    let bindings = match_operands(module, inst, operands, Bindings::default())?;
    instantiate(module, id, result, &bindings)
}

fn match_operands(module: &Module, inst: &Inst, terms: &[Term], bindings: Bindings) -> Option<Bindings> {
    let next = |bindings: Bindings, (id, &term): (Id, &Term)| match_term(module, id, term, bindings);
    let in_order = inst.ids().zip(terms).try_fold(bindings, next);
    in_order.or_else(|| commuted(inst).and_then(|_| inst.ids().rev().zip(terms).try_fold(bindings, next)))
}

fn match_term(module: &Module, id: Id, term: Term, mut bindings: Bindings) -> Option<Bindings> {
    let inst = &module[id];
    let is_match = match term {
        Known(_) | Value(_) if !inst.is_constant() => false,
        Any(name) | Known(name) => [Id::NONE, id].contains(&std::mem::replace(&mut bindings[name], id)),
        Value(value) => module.splat_value(id).is_some_and(|it| it == number(it.ty(), value)),
        Of(op, terms) => {
            // A relaxed operation need not give all the bits that the rule counts on.
            let is_plain = !inst.marks.intersects(Marks::SPECIAL | Marks::RELAXED);
            return (inst.op == op && is_plain).then(|| match_operands(module, inst, terms, bindings))?;
        }
    };
    is_match.then_some(bindings)
}

fn number(ty: Scalar, value: f64) -> Number {
    if ty.is_integer() { Number::from_bits(ty, value as i64 as u64) } else { Number::from_f64(ty, value) }
}

fn instantiate(module: &mut Module, id: Id, result: Term, bindings: &Bindings) -> Option<Simpler> {
    let ty = module[id].ty;
    let scalar = module.scalar(module.lane_type(ty));
    // The truth values match the numbers 0 and 1 too, and a scalar condition may choose between vectors.
    let is_logical = |op: Op| matches!(op, LogicalNot | LogicalAnd | LogicalOr);
    if let Of(op, terms) = result {
        let operands = terms.iter().map(|&term| operand(module, ty, term, bindings)).collect::<Option<Vec<Id>>>()?;
        // Unsigned division and remainder need every type to be the same.
        let needs_type = is_logical(op) || op == UMod;
        return (!needs_type || operands.iter().all(|&it| module[it].ty == ty)).then(|| Simpler::inst(op, operands));
    }
    let value = operand(module, ty, result, bindings)?;
    if module[value].ty == ty {
        return Some(Simpler::Value(value));
    }
    // Integer operations may change signedness on the way.
    let is_number = |scalar: Option<Scalar>| scalar.is_some_and(|it| it != Scalar::Bool);
    let is_castable = is_number(scalar) && is_number(module.scalar(module.lane_type(module[value].ty)));
    is_castable.then(|| Simpler::inst(Bitcast, [value]))
}

fn operand(module: &mut Module, ty: Id, term: Term, bindings: &Bindings) -> Option<Id> {
    match term {
        Any(name) | Known(name) => Some(bindings[name]),
        Value(value) => Some(module.splat(ty, number(module.scalar(module.lane_type(ty))?, value))),
        Of(op, terms) => {
            let operands =
                terms.iter().map(|&term| operand(module, ty, term, bindings)).collect::<Option<Vec<Id>>>()?;
            let id = module.add(Inst::new(op, ty, operands));
            fold(module, id)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_rule_is_found() {
        assert!(RULES.iter().enumerate().all(|(index, rule)| range_of(rule.0).contains(&index)));
    }

    fn value(term: Term, values: &[Number; 5]) -> Option<Number> {
        const TYPE: Scalar = Scalar::Unsigned(8);
        match term {
            Any(name) | Known(name) => Some(values[name]),
            Value(value) => Some(Number::from_f64(TYPE, value)),
            Of(op, terms) => {
                let operands: Vec<Number> = terms.iter().map(|&term| value(term, values)).collect::<Option<_>>()?;
                spirea_spirv::evaluate(op, TYPE, &operands)?.wrapping()
            }
        }
    }

    #[test]
    fn the_integer_rules_hold() {
        let samples = [0, 1, 2, 7, 127, 128, 255].map(|bits| Number::from_bits(Scalar::Unsigned(8), bits));
        let integer_rules = RULES.iter().take_while(|rule| rule.0 != FAdd);
        for &(op, operands, result) in integer_rules {
            let mut compared = 0;
            for choice in 0..samples.len().pow(5) {
                let values = std::array::from_fn(|it| samples[choice / samples.len().pow(it as u32) % samples.len()]);
                if let Some(expected) = value(Of(op, operands), &values) {
                    assert_eq!(value(result, &values), Some(expected), "{op} {operands:?}");
                    compared += 1;
                }
            }
            assert!(compared > 0, "{op} {operands:?}");
        }
    }
}
