//! Statements. What cannot be reached is left out.

use smallvec::SmallVec;
use spirea_arena::List;
use spirea_spirv::grammar::{Capability, Op as Spirv};
use spirea_spirv::{Id, words};

use super::Emitter;
use super::code::{Code, NO_CONTROL};
use super::expr::Operand;
use super::place::Place;
use crate::constant::Const;
use crate::syntax::{Block, Case, Expr, Statement, StatementKind, VariableId, VariableKind};
use crate::typed::Phase;

/// Where a jump goes.
pub(super) struct Target {
    pub label: Id,
    pub is_reached: bool,
}

/// Goes to the innermost of these, if this point is reached.
pub(super) fn jump(code: &mut Code, targets: &mut [Target]) {
    if let Some(target) = targets.last_mut() {
        target.is_reached |= code.branch(target.label);
    }
}

impl Emitter<'_, '_> {
    pub(super) fn block(&mut self, block: Block) {
        for statement in &self.module.syntax.statements[block.statements] {
            if self.code.block.is_none() || self.code.is_full() {
                return;
            }
            self.code.line(statement.span);
            self.statement(statement);
        }
    }

    fn statement(&mut self, statement: &Statement) {
        match statement.kind {
            StatementKind::Block(block) => self.block(block),
            StatementKind::Declare(id) => self.declare(id),
            StatementKind::Assign { target, value, .. } => self.assign(target, value),
            StatementKind::Evaluate(expr) | StatementKind::Call(expr) => self.evaluate(expr),
            StatementKind::If { condition, accept, reject } => self.selection(condition, accept, reject),
            StatementKind::Switch { selector, cases, .. } => self.switch(selector, cases),
            StatementKind::Loop(id) => self.repetition(&self.module.syntax.loops[id]),
            StatementKind::Break => jump(&mut self.code, &mut self.breaks),
            StatementKind::Continue => jump(&mut self.code, &mut self.continues),
            StatementKind::Return(value) => {
                let value = value.map(|it| self.value_of(it).id);
                self.leave(value);
            }
            StatementKind::Discard => {
                self.code.builder.capability(Capability::DemoteToHelperInvocation);
                self.code.effect(Spirv::DemoteToHelperInvocation, words![]);
            }
            // A `break if` is part of its loop's back edge.
            StatementKind::BreakIf(_) | StatementKind::Assertion(_) => {}
        }
    }

    fn declare(&mut self, id: VariableId) {
        let (declaration, variable) = (&self.module.syntax.variables[id], &self.module.variables[id]);
        let (name, ty) = (self.module.syntax.text(declaration.name), variable.value.ty);
        if declaration.kind == VariableKind::Const {
            return;
        }
        let first_new = self.code.builder.bound();
        let initial = match declaration.initializer {
            Some(initializer) => {
                self.evaluate(initializer);
                self.evaluated(initializer.root())
            }
            None => self.code.constant(Const::Zero, ty).into(),
        };
        let never_changes = variable.changes == 0 && ty.numeric().is_some_and(|it| !it.is_matrix());
        self.locals[id] = match initial {
            Operand::Value(value) if declaration.kind == VariableKind::Var && !never_changes => {
                let variable = self.copy(value.id, ty);
                self.code.builder.name(variable, name);
                self.add_place(Place::local(variable, ty))
            }
            Operand::Value(value) => {
                let is_computed =
                    declaration.initializer.is_some_and(|it| self.module.nodes[it.root()].phase != Phase::Const);
                if is_computed && value.id.0 >= first_new {
                    self.code.builder.name(value.id, name);
                }
                if !is_computed && variable.is_indexed {
                    self.table(value.id, ty);
                }
                self.prepare_for_indexing(id, value.id, is_computed && value.id.0 >= first_new);
                initial
            }
            _ => initial,
        };
    }

    /// Copies a value that will be indexed to a variable now, and not at each index.
    pub(super) fn prepare_for_indexing(&mut self, id: VariableId, value: Id, is_new: bool) {
        // The copy serves every later use of the id, so it must be made where the id is.
        if self.module.variables[id].is_indexed && is_new {
            let copy = self.copy(value, self.module.variables[id].value.ty);
            self.copies.insert(value, copy);
        }
    }

    fn assign(&mut self, target: Expr, value: Expr) {
        self.evaluate(target);
        let value = self.value_of(value).id;
        self.store(self.place(target.root()), value);
    }

    fn selection(&mut self, condition: Expr, accept: Block, reject: Block) {
        let condition = self.value_of(condition).id;
        let [accept_label, merge] = self.code.labels();
        let reject_label = if reject.statements.is_empty() { merge } else { self.code.builder.id() };
        self.code.choose(condition, accept_label, reject_label, merge);
        let mut is_reached = false;
        for (label, block) in [(accept_label, accept), (reject_label, reject)] {
            is_reached |= label == merge || self.branch_of(label, block, merge);
        }
        self.code.merge(merge, is_reached);
    }

    /// Whether it reaches `merge`.
    fn branch_of(&mut self, label: Id, block: Block, merge: Id) -> bool {
        self.code.label(label);
        self.block(block);
        self.code.branch(merge)
    }

    fn switch(&mut self, selector: Expr, cases: List<Case>) {
        let cases = &self.module.syntax.cases[cases];
        let merge = self.code.builder.id();
        let labels = self.switch_header(selector, cases, merge);
        self.breaks.push(Target { label: merge, is_reached: false });
        let mut is_reached = false;
        for (case, label) in cases.iter().zip(labels) {
            is_reached |= self.branch_of(label, case.body, merge);
        }
        is_reached |= self.breaks.pop().is_some_and(|it| it.is_reached);
        self.code.merge(merge, is_reached);
    }

    /// The label of each case.
    fn switch_header(&mut self, selector: Expr, cases: &[Case], merge: Id) -> Vec<Id> {
        let module = self.module;
        let mut operands: SmallVec<[u32; 16]> = SmallVec::from_slice(words![self.value_of(selector).id, merge]);
        let labels: Vec<_> = cases.iter().map(|_| self.code.builder.id()).collect();
        for (case, label) in cases.iter().zip(&labels) {
            if case.default.is_some() {
                operands[1] = label.0;
            }
            let values = module.syntax.exprs[case.selectors].iter().filter_map(|it| module.numbers(it.root()));
            operands.extend(values.flat_map(|value| [value.numbers[0].bits() as u32, label.0]));
        }
        self.code.effect(Spirv::SelectionMerge, words![merge, NO_CONTROL]);
        self.code.end_block(Spirv::Switch, &operands);
        labels
    }
}
