//! Statements, as structured control flow. What nothing can reach is left out.

use smallvec::SmallVec;
use spirea_arena::List;
use spirea_spirv::grammar::{Capability, LoopControl, Op, SelectionControl};
use spirea_spirv::{Id, Version, words};

use super::Emitter;
use super::limits::BLOCK_LEVELS;
use crate::ids::ExprId;
use crate::operator::Jump;
use crate::tree::{Arm, Case, Loop, Stmt};
use crate::types::Scalar;

/// A block that `break` or `continue` goes to.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Target {
    label: Id,
    is_reached: bool,
}

impl Emitter<'_> {
    pub(super) fn begin_block(&mut self, label: Id) {
        self.module.functions.push(Op::Label, &[label]);
        self.function.block = Some(label);
        if let Some(lines) = &mut self.lines {
            lines.forget();
        }
    }

    pub(super) fn branch_and_begin(&mut self, label: Id) {
        self.instruction(Op::Branch, &[label]);
        self.begin_block(label);
    }

    pub(super) fn current_block(&mut self) -> Id {
        self.code();
        self.function.block.unwrap_or_default()
    }

    /// Goes to `label` if control can get this far, and says whether it can.
    fn fall_through_to(&mut self, label: Id) -> bool {
        let is_open = self.function.block.is_some();
        if is_open {
            self.instruction(Op::Branch, &[label]);
        }
        is_open
    }

    fn begin_merge(&mut self, label: Id, is_reached: bool) {
        self.begin_block(label);
        if !is_reached {
            self.instruction(Op::Unreachable, words![]);
        }
    }

    fn block(&mut self, list: List<Stmt>) {
        self.counts.depth += BLOCK_LEVELS;
        self.trace(|trail, _| trail.begin_list());
        self.statements(&self.shader.stmts[list]);
        self.trace(|trail, at| trail.end_list(at));
        self.counts.depth -= BLOCK_LEVELS;
    }

    pub(super) fn statements(&mut self, statements: &[Stmt]) {
        let shader = self.shader;
        for statement in statements {
            if self.function.block.is_none() || self.is_full() {
                break;
            }
            match *statement {
                // A place alone is not loaded: it may be one that cannot be.
                Stmt::Expr(expr) if shader.storage(expr).is_some() => {
                    if shader.whole(expr) != expr {
                        self.place(expr);
                    }
                }
                Stmt::Expr(expr) => _ = self.value(expr),
                Stmt::If { arms, otherwise } => self.if_chain(&shader.arms[arms], otherwise),
                Stmt::Loop(it) => self.repeat(it),
                Stmt::Switch { selector, cases, control } => self.switch(selector, &shader.cases[cases], control),
                Stmt::Return(value, span) => {
                    self.line(span);
                    match value.map(|value| self.value(value)) {
                        Some(value) => self.instruction(Op::ReturnValue, &[value]),
                        None => self.instruction(Op::Return, words![]),
                    }
                }
                Stmt::Jump(jump, span) => {
                    self.line(span);
                    self.jump(jump);
                }
                Stmt::Note(note) => self.note(note),
            }
        }
    }

    fn jump(&mut self, jump: Jump) {
        let op = match jump {
            Jump::Break | Jump::Continue => {
                let function = &mut self.function;
                let target = if jump == Jump::Break { &mut function.break_to } else { &mut function.continue_to };
                target.is_reached = true;
                let label = target.label;
                return self.instruction(Op::Branch, &[label]);
            }
            Jump::Discard if self.module.version < Version::V1_6 => Op::Kill,
            Jump::Discard if self.options.terminate_on_discard => Op::TerminateInvocation,
            Jump::TerminateInvocation => Op::TerminateInvocation,
            // The invocation goes on as a helper, so that the derivatives of its neighbours stay defined.
            Jump::Discard | Jump::Demote => Op::DemoteToHelperInvocation,
            Jump::TerminateRay => Op::TerminateRayKHR,
            Jump::IgnoreIntersection => Op::IgnoreIntersectionKHR,
        };
        self.instruction(op, words![]);
    }

    fn if_chain(&mut self, arms: &[Arm], otherwise: List<Stmt>) {
        let mut merges = SmallVec::<[Target; 4]>::new();
        for (index, arm) in arms.iter().enumerate() {
            let condition = self.value(arm.condition);
            let has_else = index + 1 < arms.len() || !otherwise.is_empty();
            let (accept, merge) = (self.module.id(), self.module.id());
            let reject = if has_else { self.module.id() } else { merge };
            self.instruction(Op::SelectionMerge, words![merge, arm.control.bits()]);
            self.instruction(Op::BranchConditional, &[condition, accept, reject]);
            self.begin_block(accept);
            self.block(arm.body);
            merges.push(Target { label: merge, is_reached: self.fall_through_to(merge) || !has_else });
            if has_else {
                self.begin_block(reject);
            }
        }
        self.block(otherwise);
        for merge in merges.into_iter().rev() {
            let is_reached = self.fall_through_to(merge.label) || merge.is_reached;
            self.begin_merge(merge.label, is_reached);
        }
    }

    fn repeat(&mut self, it: Loop) {
        let [header, start, next, merge] = [(); 4].map(|()| self.module.id());
        let outer_break = self.function.break_to;
        let outer_continue = self.function.continue_to;
        self.function.break_to = Target { label: merge, is_reached: false };
        self.function.continue_to = Target { label: next, is_reached: false };
        self.branch_and_begin(header);
        let control: SmallVec<[u32; 2]> =
            self.shader.numbers[it.control_operands].iter().map(|it| it.uint() as u32).collect();
        if it.control.contains(LoopControl::MultipleWaitQueuesQCOM) {
            self.module.capability(Capability::MultipleWaitQueuesQCOM);
        }
        self.module.functions.push_parts(Op::LoopMerge, words![merge, next, it.control.bits()], &control);
        self.branch_and_begin(start);
        if let Some(condition) = it.condition.filter(|_| it.tests_first) {
            let body = self.module.id();
            self.exit_unless(condition, body);
            self.begin_block(body);
        }
        self.block(it.body);
        let continues = self.fall_through_to(next) || self.function.continue_to.is_reached;
        self.begin_block(next);
        if let Some(step) = it.step.filter(|_| continues) {
            self.value(step);
        }
        match it.condition.filter(|_| continues && !it.tests_first) {
            Some(condition) => self.exit_unless(condition, header),
            None => self.instruction(Op::Branch, &[header]),
        }
        self.begin_merge(merge, self.function.break_to.is_reached);
        self.function.break_to = outer_break;
        self.function.continue_to = outer_continue;
    }

    fn exit_unless(&mut self, condition: ExprId, otherwise: Id) {
        let condition = self.value(condition);
        self.function.break_to.is_reached = true;
        self.instruction(Op::BranchConditional, &[condition, otherwise, self.function.break_to.label]);
    }

    fn switch(&mut self, selector: ExprId, cases: &[Case], control: SelectionControl) {
        let scalar = self.shader[selector].ty.scalar().unwrap_or(Scalar::I32);
        self.compute_with(self.shader[selector].ty);
        let selector = self.value(selector);
        let merge = self.module.id();
        let groups = || cases.split_inclusive(|case| !case.body.is_empty());
        let labels: SmallVec<[Id; 8]> = groups().map(|_| self.module.id()).collect();
        let mut operands = SmallVec::<[u32; 16]>::from_slice(words![selector, merge]);
        for (group, label) in groups().zip(&labels) {
            for case in group {
                match case.label.map(|value| value.uint()) {
                    Some(value) if scalar.bits() == 64 => {
                        operands.extend([value as u32, (value >> 32) as u32, label.0]);
                    }
                    Some(value) => operands.extend([value as u32, label.0]),
                    None => operands[1] = label.0,
                }
            }
        }
        self.instruction(Op::SelectionMerge, words![merge, control.bits()]);
        self.instruction(Op::Switch, &operands);
        let outer = self.function.break_to;
        self.function.break_to = Target { label: merge, is_reached: operands[1] == merge.0 };
        for (group, &label) in groups().zip(&labels) {
            self.fall_through_to(label);
            self.begin_block(label);
            self.block(group[group.len() - 1].body);
        }
        let is_reached = self.fall_through_to(merge) || self.function.break_to.is_reached;
        self.begin_merge(merge, is_reached);
        self.function.break_to = outer;
    }
}
