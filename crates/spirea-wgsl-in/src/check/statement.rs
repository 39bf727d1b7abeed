//! Statements, and the ways in which control leaves them.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spirea_arena::List;
use spirea_wgsl_spec::Stages;

use super::{Checker, ensure};
use crate::source::{Failed, Outcome, Report, Span};
use crate::syntax::{Block, Case, Expr, Loop, NodeId, Statement, StatementKind, VariableKind};
use crate::typed::{Accesses, Behavior, Op, Phase, Selection, Typed};
use crate::types::{Scalar, Scalars, Type};
use crate::{codes, limits};

/// What is around the statement in hand, which decides the jumps that it can be.
#[derive(Clone, Copy, Default)]
pub(super) struct Jumps {
    /// The innermost loop.
    part_of_loop: Option<PartOfLoop>,
    /// Whether there is a `switch` inside that.
    is_in_switch: bool,
    is_under_continuing: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum PartOfLoop {
    Body,
    Continuing,
}

impl Checker<'_, '_> {
    pub(super) fn block(&mut self, block: Block) -> Behavior {
        self.filtered(block.attributes, |checker| checker.statements(&checker.syntax.statements[block.statements]))
    }

    fn statements(&mut self, statements: &[Statement]) -> Behavior {
        let mut behavior = Behavior::NEXT;
        for statement in statements {
            behavior = behavior.then(self.filtered(statement.attributes, |checker| checker.statement(statement)));
        }
        behavior
    }

    fn statement(&mut self, statement: &Statement) -> Behavior {
        match statement.kind {
            StatementKind::Block(block) => self.block(block),
            StatementKind::If { condition, accept, reject } => {
                _ = self.condition(condition);
                self.block(accept) | self.block(reject)
            }
            StatementKind::Switch { selector, attributes, cases } => {
                _ = self.selectors(selector, cases, statement.span);
                self.filtered(attributes, |checker| checker.cases(cases))
            }
            StatementKind::Loop(id) => self.repetition(&self.syntax.loops[id], statement.span),
            // A jump that has failed goes nowhere, so that nothing more is said of it.
            _ => self.simple_statement(statement).unwrap_or(match statement.kind {
                StatementKind::Return(_) | StatementKind::Break | StatementKind::Continue => Behavior::RETURN,
                StatementKind::BreakIf(_) => Behavior::NEXT | Behavior::RETURN,
                _ => Behavior::NEXT,
            }),
        }
    }

    fn simple_statement(&mut self, statement: &Statement) -> Outcome<Behavior> {
        let span = statement.span;
        let Jumps { part_of_loop, is_in_switch, is_under_continuing } = self.jumps();
        let is_continuing = part_of_loop == Some(PartOfLoop::Continuing);
        match statement.kind {
            StatementKind::Declare(id) => self.variable(id),
            StatementKind::Assign { target, value, is_step } => self.assignment(target, value, is_step)?,
            StatementKind::Evaluate(expr) => _ = self.value_expr(expr)?,
            StatementKind::Call(expr) => self.call_statement(expr)?,
            StatementKind::Assertion(condition) => self.assertion(condition)?,
            StatementKind::Discard => self.restrict(Stages::FRAGMENT, span, "", "discard"),
            StatementKind::Break => {
                ensure!(
                    self,
                    is_in_switch || part_of_loop.is_some(),
                    CONTROL_FLOW,
                    span,
                    "`break` must be in a loop or a `switch`"
                );
                ensure!(
                    self,
                    is_in_switch || !is_continuing,
                    CONTROL_FLOW,
                    span,
                    "only `break if` can leave a `continuing` block"
                );
                return Ok(Behavior::BREAK);
            }
            StatementKind::Continue => {
                ensure!(self, part_of_loop.is_some(), CONTROL_FLOW, span, "`continue` must be in a loop");
                ensure!(
                    self,
                    !is_continuing,
                    CONTROL_FLOW,
                    span,
                    "a `continuing` block cannot `continue` its own loop"
                );
                return Ok(Behavior::CONTINUE);
            }
            StatementKind::Return(value) => {
                ensure!(self, !is_under_continuing, CONTROL_FLOW, span, "a `continuing` block cannot return");
                return self.returned(value, span).map(|()| Behavior::RETURN);
            }
            _ => {
                return Err(self.error(
                    codes::CONTROL_FLOW,
                    span,
                    "`break if` must be the last statement of a `continuing` block",
                ));
            }
        }
        Ok(Behavior::NEXT)
    }

    fn jumps(&self) -> Jumps {
        self.body.map(|it| it.jumps).unwrap_or_default()
    }

    fn set_jumps(&mut self, jumps: Jumps) {
        self.body.iter_mut().for_each(|body| body.jumps = jumps);
    }

    pub(super) fn condition(&mut self, condition: Expr) -> Outcome {
        self.evaluate(condition);
        self.expect(condition.root(), Type::BOOL, "a condition")
    }

    fn returned(&mut self, value: Option<Expr>, span: Span) -> Outcome {
        let wanted = self.functions[self.body.ok_or(Failed)?.function].result;
        let Some(value) = value else {
            ensure!(
                self,
                matches!(wanted, Type::Void | Type::Error),
                MISMATCH,
                span,
                "this function must return {}",
                self.show(wanted)
            );
            return Ok(());
        };
        self.evaluate(value);
        ensure!(self, wanted != Type::Void, MISMATCH, self.syntax.span(value), "this function has no result to return");
        self.expect(value.root(), wanted, "the result")
    }

    fn assignment(&mut self, target: Expr, value: Expr, is_step: bool) -> Outcome {
        self.evaluate(target);
        let ty = self.target(target.root(), is_step);
        if ty.is_err() {
            self.nodes[target.root()] = Typed::default();
        }
        self.evaluate(value);
        self.expect(value.root(), ty?, "the value that is assigned")
    }

    fn target(&mut self, id: NodeId, is_step: bool) -> Outcome<Type> {
        let (node, span) = (self.operand(id)?, self.span(id));
        let memory = node.memory.ok_or_else(|| self.not_assignable(id))?;
        ensure!(self, memory.is_writable(), ACCESS, span, "this is in `{}` memory that is read-only", memory.space);
        ensure!(
            self,
            self.types.is_constructible(node.ty),
            ACCESS,
            span,
            "{} cannot be assigned to",
            self.show(node.ty)
        );
        let has_repeats = matches!(node.op, Op::Swizzle(_, swizzle) if swizzle.has_repeats());
        ensure!(self, !has_repeats, ACCESS, span, "a swizzle that repeats a component cannot be assigned to");
        if is_step {
            let is_integer = node.ty.scalar().is_some_and(Scalar::is_integer);
            ensure!(
                self,
                is_integer,
                OPERANDS,
                span,
                "`++` and `--` take an integer, but this is {}",
                self.show(node.ty)
            );
            ensure!(
                self,
                node.selection != Selection::Swizzle,
                ACCESS,
                span,
                "`++` and `--` do not take a part of a swizzle"
            );
        }
        self.note_access(node.root, Accesses::WRITE);
        self.note_change(node.root);
        Ok(node.ty)
    }

    #[cold]
    fn not_assignable(&mut self, mut id: NodeId) -> Failed {
        let report =
            Report::invalid(codes::ACCESS, self.span(id), "only a variable, or a part of one, can be assigned to");
        if let Type::Pointer(_) = self.nodes[id].ty {
            return self.reports.add(report.help("write through a pointer with `*`"));
        }
        while let Op::Part(base, _) | Op::Index(base, _) | Op::Swizzle(base, _) = self.nodes[id].op {
            id = base;
        }
        self.reports.add(match self.nodes[id].op {
            Op::Variable(variable) => match self.syntax.variables[variable] {
                it if it.kind == VariableKind::Let => {
                    report.related(it.name.span, "this is a `let`").help("declare it with `var`")
                }
                it if it.kind == VariableKind::Parameter => {
                    report.related(it.name.span, "this is a parameter").help("copy it to a `var` first")
                }
                _ => report,
            },
            _ => report,
        })
    }

    fn selectors(&mut self, selector: Expr, cases: List<Case>, span: Span) -> Outcome {
        let syntax = self.syntax;
        let cases = &syntax.cases[cases];
        let values = cases.iter().flat_map(|case| &syntax.exprs[case.selectors]).copied();
        let all: SmallVec<[Expr; 8]> = std::iter::once(selector).chain(values).collect();
        let most = limits::CASE_SELECTORS;
        ensure!(self, all.len() <= most + 1, LIMIT, span, "this `switch` has more than {most} selectors");
        let mut candidates = Scalars::WORD;
        for &expr in &all {
            let ty = self.value_expr(expr)?;
            let narrowed = ty.scalar().map(|it| candidates.and(it.conversions())).filter(|it| it.best().is_some());
            let message = "the selectors of a `switch` must be integers of one type";
            candidates = narrowed.ok_or_else(|| {
                self.error_at(codes::MISMATCH, expr.root(), format!("{message}, but this is {}", self.show(ty)))
            })?;
        }
        let ty = candidates.best().ok_or(Failed)?.into();
        self.convert(selector.root(), ty)?;
        let mut seen = FxHashMap::default();
        for id in all[1..].iter().map(|it| it.root()) {
            self.known_by(Phase::Const, id, "a case")?;
            self.convert(id, ty)?;
            let value = self.constant_integer(id).ok_or(Failed)?;
            if let Some(first) = seen.insert(value, id) {
                let report = Report::invalid(codes::SWITCH, self.span(id), format!("two cases have the value {value}"));
                return Err(self.reports.add(report.related(self.span(first), "the other is here")));
            }
        }
        let mut defaults = cases.iter().filter_map(|case| case.default);
        ensure!(self, defaults.next().is_some(), SWITCH, span, "a `switch` needs a `default`");
        defaults
            .next()
            .map_or(Ok(()), |second| Err(self.error(codes::SWITCH, second, "this `switch` already has a `default`")))
    }

    fn cases(&mut self, cases: List<Case>) -> Behavior {
        let outer = self.jumps();
        self.set_jumps(Jumps { is_in_switch: true, ..outer });
        let all = self.syntax.cases[cases].iter().map(|case| self.block(case.body)).reduce(Behavior::union);
        self.set_jumps(outer);
        all.unwrap_or(Behavior::NEXT).past_breaks()
    }

    fn repetition(&mut self, it: &Loop, span: Span) -> Behavior {
        let (syntax, outer) = (self.syntax, self.jumps());
        self.statements(&syntax.statements[it.initializer]);
        let test = it.condition.map_or(Behavior::NEXT, |condition| {
            _ = self.condition(condition);
            Behavior::NEXT | Behavior::BREAK
        });
        let (body, continuing) = self.filtered(it.body.attributes, |checker| {
            checker.set_jumps(Jumps { part_of_loop: Some(PartOfLoop::Body), is_in_switch: false, ..outer });
            let body = checker.statements(&syntax.statements[it.body.statements]);
            (body, (!it.is_for).then(|| checker.continuing(it.continuing)))
        });
        let continuing = continuing.unwrap_or_else(|| self.continuing(it.continuing));
        self.set_jumps(outer);
        let behavior = Behavior::of_loop(test.then(body), continuing);
        if behavior.is_empty() {
            let report = Report::invalid(codes::CONTROL_FLOW, span, "this loop never ends");
            self.reports.add(report.help("give it a `break`, a `break if` or a `return`"));
            return Behavior::RETURN;
        }
        behavior
    }

    fn continuing(&mut self, block: Block) -> Behavior {
        self.set_jumps(Jumps {
            part_of_loop: Some(PartOfLoop::Continuing),
            is_in_switch: false,
            is_under_continuing: true,
        });
        self.filtered(block.attributes, |checker| match &checker.syntax.statements[block.statements] {
            [others @ .., Statement { kind: StatementKind::BreakIf(condition), .. }] => {
                let behavior = checker.statements(others);
                _ = checker.condition(*condition);
                behavior.then(Behavior::NEXT | Behavior::BREAK)
            }
            all => checker.statements(all),
        })
    }
}
