//! Finds the local variables that are certainly read before they are set.
//!
//! A read is reported if no write to any part of the variable can come before the first time that it runs: there is
//! none earlier in the source, and any that follows it in a loop can be reached only through the read.

use rustc_hash::{FxHashMap, FxHashSet};
use spirea_arena::List;

use super::context::Context;
use crate::codes;
use crate::ids::{ExprId, VariableId};
use crate::operator::BinaryOp;
use crate::source::Report;
use crate::tree::{ExprKind, Shader, Stmt};

/// What the checker notes on its way.
#[derive(Default)]
pub(super) struct Unset {
    /// The locals that have no initializer.
    variables: FxHashMap<VariableId, State>,
    /// The uses of those that may write them.
    writes: FxHashSet<ExprId>,
}

#[derive(Clone, Copy)]
enum State {
    Untouched,
    Read(FirstRead),
    MaybeSet,
}

#[derive(Clone, Copy)]
struct FirstRead {
    expr: ExprId,
    region: usize,
    /// The region of the outermost loop around it.
    outermost_loop: Option<usize>,
}

/// What is left to do. A *region* is code that may be skipped, and that is entered only at its start.
#[derive(Clone, Copy)]
enum Step {
    Statements(List<Stmt>),
    Expr(ExprId),
    /// The read that `+=` or its like makes of its target.
    Update(ExprId),
    Open,
    Close,
    EnterLoop,
    LeaveLoop,
}

struct Walk<'w> {
    shader: &'w Shader<'w>,
    unset: Unset,
    /// How many variables are not yet [`State::MaybeSet`].
    doubtful: usize,
    /// The next is last.
    steps: Vec<Step>,
    /// For each region so far, whether the walk is still in it.
    is_open: Vec<bool>,
    open_regions: Vec<usize>,
    open_loops: Vec<usize>,
}

impl Unset {
    pub(super) fn declare(&mut self, variable: VariableId) {
        self.variables.insert(variable, State::Untouched);
    }

    pub(super) fn is_empty(&self) -> bool {
        self.variables.is_empty()
    }

    /// Notes that `whole`, a use of `variable`, may write it.
    pub(super) fn note_write(&mut self, variable: VariableId, whole: ExprId) {
        if self.variables.contains_key(&variable) {
            self.writes.insert(whole);
        }
    }

    #[inline(never)]
    pub(super) fn warn(mut self, shader: &Shader, cx: &mut Context) {
        // This leaves out the variables of functions that are never called.
        self.variables.retain(|&variable, _| shader[variable].first_use.is_some());
        if self.variables.is_empty() || cx.has_errors() {
            return;
        }
        for (read, variable) in unset_reads(shader, self) {
            let variable = &shader[variable];
            let message = format!("`{}` is read before it is set", variable.name);
            let report = Report::warning(codes::UNSET, shader[read].span, message);
            cx.report(report.related(variable.span, "declared here, with no initializer"));
        }
    }
}

fn unset_reads(shader: &Shader, unset: Unset) -> Vec<(ExprId, VariableId)> {
    let steps = shader.functions.iter().filter_map(|function| function.body).map(Step::Statements).collect();
    let doubtful = unset.variables.len();
    let mut walk =
        Walk { shader, unset, doubtful, steps, is_open: vec![true], open_regions: Vec::new(), open_loops: Vec::new() };
    while walk.doubtful > 0
        && let Some(step) = walk.steps.pop()
    {
        let first = walk.steps.len();
        walk.take(step);
        // A step adds those inside it in the order that they run.
        walk.steps[first..].reverse();
    }
    let read = |(variable, state)| if let State::Read(read) = state { Some((read.expr, variable)) } else { None };
    let mut reads: Vec<_> = walk.unset.variables.into_iter().filter_map(read).collect();
    reads.sort_unstable_by_key(|(read, _)| read.index());
    reads
}

impl Walk<'_> {
    fn take(&mut self, step: Step) {
        match step {
            Step::Statements(list) => self.shader.stmts[list].iter().for_each(|statement| self.statement(statement)),
            Step::Expr(expr) => self.expr(expr),
            Step::Update(target) => self.shader.root(target).into_iter().for_each(|root| self.read(root, target)),
            Step::Open => {
                self.open_regions.push(self.is_open.len());
                self.is_open.push(true);
            }
            Step::Close => self.open_regions.pop().into_iter().for_each(|region| self.is_open[region] = false),
            Step::EnterLoop => self.open_loops.push(self.region()),
            Step::LeaveLoop => _ = self.open_loops.pop(),
        }
    }

    fn region(&self) -> usize {
        self.open_regions.last().copied().unwrap_or(0)
    }

    fn add_region(&mut self, step: Step) {
        self.steps.extend([Step::Open, step, Step::Close]);
    }

    fn statement(&mut self, statement: &Stmt) {
        let shader = self.shader;
        match *statement {
            // A place alone is not loaded.
            Stmt::Expr(expr) if shader.root(expr).is_some() && !shader[expr].assigns => {}
            Stmt::Expr(expr) | Stmt::Return(Some(expr), _) => self.steps.push(Step::Expr(expr)),
            Stmt::If { arms, otherwise } => {
                for arm in &shader.arms[arms] {
                    self.steps.push(Step::Expr(arm.condition));
                    self.add_region(Step::Statements(arm.body));
                    self.steps.push(Step::Open);
                }
                self.steps.push(Step::Statements(otherwise));
                self.steps.extend(std::iter::repeat_n(Step::Close, arms.len()));
            }
            Stmt::Loop(it) => {
                self.steps.extend([Step::Open, Step::EnterLoop]);
                self.steps.extend(it.condition.filter(|_| it.tests_first).map(Step::Expr));
                self.add_region(Step::Statements(it.body));
                self.steps.extend(it.step.or(it.condition.filter(|_| !it.tests_first)).map(Step::Expr));
                self.steps.extend([Step::LeaveLoop, Step::Close]);
            }
            Stmt::Switch { selector, cases, .. } => {
                self.steps.push(Step::Expr(selector));
                shader.cases[cases].iter().for_each(|case| self.add_region(Step::Statements(case.body)));
            }
            Stmt::Return(None, _) | Stmt::Jump(..) | Stmt::Note(_) => {}
        }
    }

    fn expr(&mut self, id: ExprId) {
        match self.shader[id].kind {
            ExprKind::Variable(variable) if self.unset.writes.contains(&id) => self.write(variable),
            ExprKind::Variable(variable) => self.read(variable, id),
            ExprKind::Length(_) => {}
            ExprKind::Assign(target, value) if !self.shader[target].assigns => {
                self.steps.extend([Step::Expr(value), Step::Expr(target)]);
            }
            ExprKind::Update { target, value, .. } if !self.shader[target].assigns => {
                self.steps.extend([Step::Expr(value), Step::Update(target), Step::Expr(target)]);
            }
            ExprKind::Binary(BinaryOp::And | BinaryOp::Or, left, right) => {
                self.steps.push(Step::Expr(left));
                self.add_region(Step::Expr(right));
            }
            ExprKind::Select(condition, accept, reject) => {
                self.steps.push(Step::Expr(condition));
                self.add_region(Step::Expr(accept));
                self.add_region(Step::Expr(reject));
            }
            // The base of an element is loaded only after its index is known.
            ExprKind::Index(base, index) if self.shader[index].assigns => {
                self.steps.extend([Step::Expr(index), Step::Expr(base)]);
            }
            kind => self.shader.for_each_operand(kind, |operand| self.steps.push(Step::Expr(operand))),
        }
    }

    fn read(&mut self, variable: VariableId, expr: ExprId) {
        let region = self.region();
        if let Some(state @ State::Untouched) = self.unset.variables.get_mut(&variable) {
            *state = State::Read(FirstRead { expr, region, outermost_loop: self.open_loops.first().copied() });
        }
    }

    fn write(&mut self, variable: VariableId) {
        let Some(state) = self.unset.variables.get_mut(&variable) else { return };
        let can_come_first = match *state {
            State::Read(read) => read.outermost_loop.is_some_and(|it| self.is_open[it]) && !self.is_open[read.region],
            State::Untouched => true,
            State::MaybeSet => return,
        };
        if can_come_first {
            self.doubtful -= 1;
            *state = State::MaybeSet;
        }
    }
}
