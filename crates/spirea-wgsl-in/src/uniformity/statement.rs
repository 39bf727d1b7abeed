//! Statements.

use rustc_hash::FxHashSet;
use spirea_arena::List;

use super::Analysis;
use super::expr::Operand;
use super::graph::{Cause, Node};
use super::variables::Join;
use crate::syntax::{Block, Case, Expr, Loop, Statement, StatementKind, VariableId, VariableKind};
use crate::typed::{Behavior, Op};
use crate::types::{Space, Type};

impl Analysis<'_, '_> {
    pub(super) fn block(&mut self, block: Block) -> Behavior {
        let scope = self.variables.open_scope();
        let behavior = self.contents(block);
        self.variables.close_scope(scope);
        behavior
    }

    /// What cannot be reached is left out.
    fn contents(&mut self, block: Block) -> Behavior {
        let mut behavior = Behavior::NEXT;
        for statement in &self.module.syntax.statements[block.statements] {
            if !behavior.contains(Behavior::NEXT) || self.budget.is_spent() {
                break;
            }
            behavior = behavior.then(self.statement(statement));
        }
        behavior
    }

    fn statement(&mut self, statement: &Statement) -> Behavior {
        match statement.kind {
            StatementKind::Block(block) => return self.block(block),
            StatementKind::If { condition, accept, reject } => {
                return self.branches(condition, &mut [accept, reject].into_iter(), false);
            }
            StatementKind::Switch { selector, cases, .. } => return self.switch(selector, cases),
            StatementKind::Loop(id) => return self.repetition(&self.module.syntax.loops[id]),
            StatementKind::Declare(id) => self.declare(id),
            StatementKind::Assign { target, value, .. } => self.assign(target, value),
            StatementKind::Evaluate(expr) | StatementKind::Call(expr) => _ = self.evaluate(expr),
            StatementKind::Assertion(_) | StatementKind::Discard => {}
            StatementKind::Break => return self.jump(Behavior::BREAK),
            StatementKind::Continue => return self.jump(Behavior::CONTINUE),
            StatementKind::BreakIf(condition) => return self.break_on(condition),
            StatementKind::Return(value) => {
                if let Some(value) = value {
                    let value = self.evaluate(value).node;
                    self.graph.edge(self.result, value);
                }
                self.leave();
                return Behavior::RETURN;
            }
        }
        Behavior::NEXT
    }

    fn declare(&mut self, id: VariableId) {
        let variable = &self.module.syntax.variables[id];
        let mut value = variable.initializer.map_or(Operand::whole(self.flow), |it| self.evaluate(it));
        if value.node != self.flow {
            value.node = self.graph.node(Cause::Assignment(variable.name.span, id), &[value.node]);
        }
        if variable.kind == VariableKind::Var { self.variables.declare(id, value.node) } else { self.named[id] = value }
    }

    fn assign(&mut self, target: Expr, value: Expr) {
        let (place, value) = (self.evaluate(target), self.evaluate(value).node);
        let reference = &self.module.nodes[target.root()];
        if reference.memory.is_some_and(|it| it.space == Space::Function) {
            let cause = Cause::Assignment(self.module.syntax.span(target), reference.root);
            self.store(reference.root, place, cause, value);
        }
    }

    fn jump(&mut self, kind: Behavior) -> Behavior {
        let targets = if kind == Behavior::BREAK { &mut self.breaks } else { &mut self.continues };
        if let Some(join) = targets.last_mut() {
            self.budget.spend(self.variables.arrive(join, &mut self.graph));
        }
        kind
    }

    pub(super) fn arrive(&mut self, join: &mut Join) {
        self.budget.spend(self.variables.arrive(join, &mut self.graph));
    }

    /// The control flow of what depends on a condition.
    fn condition(&mut self, condition: Expr) -> Node {
        let value = self.evaluate(condition).node;
        self.graph.node(Cause::Condition(self.module.syntax.span(condition)), &[value])
    }

    fn break_on(&mut self, condition: Expr) -> Behavior {
        self.flow = self.condition(condition);
        self.jump(Behavior::BREAK) | Behavior::NEXT
    }

    fn switch(&mut self, selector: Expr, cases: List<Case>) -> Behavior {
        self.branches(selector, &mut self.module.syntax.cases[cases].iter().map(|case| case.body), true)
    }

    /// An `if` or a `switch`.
    fn branches(&mut self, condition: Expr, blocks: &mut dyn Iterator<Item = Block>, takes_breaks: bool) -> Behavior {
        let (outer, inner) = (self.flow, self.condition(condition));
        let end = self.graph.node(Cause::Nothing, &[]);
        let mut join = self.variables.join();
        let mut all = Behavior::empty();
        for block in blocks {
            self.flow = inner;
            let behavior = if takes_breaks {
                self.breaks.push(join);
                let behavior = self.block(block);
                join = self.breaks.pop().expect("it has just been pushed");
                behavior
            } else {
                self.block(block)
            };
            if behavior.contains(Behavior::NEXT) {
                self.arrive(&mut join);
            }
            self.variables.restore(join.mark);
            self.graph.edge(end, self.flow);
            all |= behavior;
        }
        self.variables.resume(join);
        let all = if takes_breaks { all.past_breaks() } else { all };
        self.flow = if all == Behavior::NEXT { outer } else { end };
        all
    }

    fn repetition(&mut self, it: &Loop) -> Behavior {
        let scope = self.variables.open_scope();
        self.contents(Block::of(it.initializer));
        let outer = self.flow;
        let head = self.graph.node(Cause::Nothing, &[outer]);
        self.flow = head;
        let carried = self.carried_by(it);
        self.breaks.push(self.variables.join());
        self.continues.push(self.variables.join());
        let test = it.condition.map_or(Behavior::NEXT, |condition| self.break_on(condition));
        let body = test.then(self.contents(it.body));
        if body.contains(Behavior::NEXT) {
            self.jump(Behavior::CONTINUE);
        }
        self.continues.pop().into_iter().for_each(|join| self.variables.resume(join));
        let mut continuing = Behavior::NEXT;
        if body.repeats() {
            continuing = self.block(it.continuing);
            self.graph.edge(head, self.flow);
            carried.into_iter().for_each(|(variable, first)| self.graph.edge(first, self.variables.get(variable)));
        }
        self.variables.close_scope(scope);
        self.breaks.pop().into_iter().for_each(|join| self.variables.resume(join));
        if !body.contains(Behavior::RETURN) {
            self.flow = outer;
        }
        Behavior::of_loop(body, continuing)
    }

    /// Gives a new node to each variable that may carry a value from one turn of a loop to the next.
    fn carried_by(&mut self, it: &Loop) -> Vec<(VariableId, Node)> {
        let module = self.module;
        let (mut carried, mut seen) = (Vec::new(), FxHashSet::default());
        self.budget.spend(it.nodes.len() / 16);
        for node in it.nodes.iter().map(|id| &module.nodes[id]).filter(|node| matches!(node.op, Op::Variable(_))) {
            let memory = if let Type::Pointer(id) = node.ty { Some(module.types[id].memory) } else { node.memory };
            if memory.is_some_and(|it| it.space == Space::Function)
                && !node.is_loaded
                && self.variables.is_in_scope(node.root)
                && seen.insert(node.root)
            {
                let first = self.graph.node(Cause::Nothing, &[self.variables.get(node.root)]);
                self.variables.set(node.root, first);
                carried.push((node.root, first));
            }
        }
        carried
    }
}
