//! Loops.
//!
//! A compiler that comes from C++ may take it that every loop ends, and drop a bounds check because of what that would
//! imply. So where accesses are checked, a loop that is not known to end is left after 2^64 turns.

use spirea_spirv::grammar::Op as Spirv;
use spirea_spirv::{Id, words};

use super::Emitter;
use super::code::NO_CONTROL;
use super::statement::{Target, jump};
use crate::constant::Const;
use crate::operator::Binary;
use crate::syntax::{Block, Loop, NodeId, Statement, StatementKind, VariableId};
use crate::typed::Op;
use crate::types::{Numeric, Scalar, Type};

const U32: Numeric = Numeric::U32;

/// Of `for (var i = START; i TEST END; i STEP= BY)`, where nothing else changes the integer `i`. Each number is there
/// if it is a constant.
struct Counter {
    variable: VariableId,
    scalar: Scalar,
    start: Option<i128>,
    test: Binary,
    end: Option<i128>,
    step: Option<(Binary, i128)>,
}

impl Counter {
    fn range(&self) -> (i128, i128) {
        if self.scalar == Scalar::I32 { (i32::MIN.into(), i32::MAX.into()) } else { (0, u32::MAX.into()) }
    }

    /// The least and the greatest value that can pass the test.
    fn passing(&self) -> (i128, i128) {
        let (least, greatest) = self.range();
        match self.test {
            Binary::Less => (least, self.end.unwrap_or(greatest) - 1),
            Binary::LessEqual => (least, self.end.unwrap_or(greatest)),
            Binary::Greater => (self.end.unwrap_or(least) + 1, greatest),
            Binary::GreaterEqual => (self.end.unwrap_or(least), greatest),
            _ => (least, greatest),
        }
    }

    /// Whether each step goes the same way, and none wraps.
    fn ends(&self) -> bool {
        let ((least, greatest), (low, high)) = (self.range(), self.passing());
        match self.step {
            Some((Binary::Add, by)) => by > 0 && high + by <= greatest,
            Some((Binary::Subtract, by)) => by > 0 && low - by >= least,
            Some((Binary::Multiply, by)) => by > 1 && self.start > Some(0) && high * by <= greatest,
            Some((Binary::Divide, by)) => by > 1 && low > 0,
            Some((Binary::ShiftRight, by)) => by > 0 && low > 0,
            _ => false,
        }
    }

    /// Its greatest value in the body, if it is never negative there.
    fn most(&self) -> Option<u32> {
        let rises = matches!(self.step, Some((Binary::Add | Binary::Multiply, _))) && self.ends();
        let is_natural = self.scalar == Scalar::U32 || rises && self.start >= Some(0);
        u32::try_from(self.passing().1).ok().filter(|_| is_natural)
    }
}

impl Emitter<'_, '_> {
    pub(super) fn repetition(&mut self, it: &Loop) {
        self.block(Block::of(it.initializer));
        let counter = self.counter_of(it);
        let may_not_end = self.options.bounds_checks && !counter.as_ref().is_some_and(Counter::ends);
        let turns = may_not_end.then(|| self.declare_turns());
        let [header, first, continuing, merge] = self.code.labels();
        self.code.branch(header);
        self.code.label(header);
        self.code.effect(Spirv::LoopMerge, words![merge, continuing, NO_CONTROL]);
        self.code.branch(first);
        self.code.label(first);
        if let Some(condition) = it.condition {
            let condition = self.value_of(condition).id;
            self.leave_unless(condition, merge);
        }
        turns.into_iter().for_each(|turns| self.count_turn(turns, merge));

        let outer_counters = self.counters.len();
        self.counters.extend(counter.and_then(|it| Some((it.variable, it.most()?))));
        self.breaks.push(Target { label: merge, is_reached: it.condition.is_some() });
        self.continues.push(Target { label: continuing, is_reached: false });
        self.block(it.body);
        jump(&mut self.code, &mut self.continues);
        self.counters.truncate(outer_counters);
        let repeats = self.continues.pop().is_some_and(|it| it.is_reached);
        let mut is_left = self.breaks.pop().is_some_and(|it| it.is_reached);

        self.code.label(continuing);
        if repeats {
            self.block(it.continuing);
            if let [.., Statement { kind: StatementKind::BreakIf(condition), .. }] =
                self.module.syntax.statements[it.continuing.statements]
                && !self.code.is_full()
            {
                let condition = self.value_of(condition).id;
                is_left |= self.code.end_block(Spirv::BranchConditional, &[condition, merge, header]);
            }
        }
        self.code.branch(header);
        self.code.merge(merge, is_left || may_not_end);
        if may_not_end && !is_left {
            let zero = (self.result != Type::Void && self.outputs.is_none())
                .then(|| self.code.constant(Const::Zero, self.result));
            self.leave(zero);
        }
    }

    fn leave_unless(&mut self, condition: Id, merge: Id) {
        let next = self.code.builder.id();
        self.code.end_block(Spirv::BranchConditional, &[condition, next, merge]);
        self.code.label(next);
    }

    /// The low and the high word of a count.
    fn declare_turns(&mut self) -> [Id; 2] {
        let zero = self.code.u32(0);
        ["turns", "laps"].map(|name| {
            let variable = self.copy(zero, Type::U32);
            self.code.builder.name(variable, name);
            variable
        })
    }

    fn count_turn(&mut self, [low, high]: [Id; 2], merge: Id) {
        let [zero, one] = [0, 1].map(|it| self.code.u32(it));
        let turns = self.increase(low, one);
        let has_wrapped = self.code.operate(Binary::Equal, U32, turns, zero);
        let carry = self.code.select(U32, has_wrapped, one, zero);
        let laps = self.increase(high, carry);
        let goes_on = self.code.operate_by(Binary::NotEqual, U32, laps, u32::MAX);
        self.leave_unless(goes_on, merge);
    }

    fn increase(&mut self, variable: Id, by: Id) -> Id {
        let old = self.code.compute(Spirv::Load, U32, &[variable]);
        let new = self.code.operate(Binary::Add, U32, old, by);
        self.code.effect(Spirv::Store, &[variable, new]);
        new
    }

    fn counter_of(&self, it: &Loop) -> Option<Counter> {
        let (module, statements) = (self.module, &self.module.syntax.statements);
        let (StatementKind::Declare(variable), StatementKind::Assign { target, value, .. }) =
            (statements[it.initializer].first()?.kind, statements[it.continuing.statements].first()?.kind)
        else {
            return None;
        };
        let names_it = |node: NodeId| matches!(module.nodes[node].op, Op::Variable(it) if it == variable);
        let is_it = |node: NodeId| names_it(node) || matches!(module.nodes[node].op, Op::Same(it) if names_it(it));
        let number = |node: NodeId| Some(module.numbers(node)?.numbers[0].to_i128());
        let Op::Binary(test, tested, end) = module.nodes[it.condition?.root()].op else { return None };
        let scalar = module.variables[variable].value.ty.scalar().filter(|it| it.is_integer())?;
        (module.variables[variable].changes == 1 && is_it(tested) && is_it(target.root())).then(|| Counter {
            variable,
            scalar,
            start: module.syntax.variables[variable].initializer.map_or(Some(0), |start| number(start.root())),
            test,
            end: number(end),
            step: match module.nodes[value.root()].op {
                Op::Binary(Binary::ShiftLeft, current, by) if is_it(current) => {
                    number(by).map(|by| (Binary::Multiply, 1 << by))
                }
                Op::Binary(op, current, by) if is_it(current) => number(by).map(|by| (op, by)),
                _ => None,
            },
        })
    }
}
