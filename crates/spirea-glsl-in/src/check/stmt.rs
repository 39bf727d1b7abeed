//! Statements.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spirea_arena::List;
use spirea_spirv::Version;
use spirea_spirv::grammar::{LoopControl, SelectionControl};

use super::Checker;
use crate::availability::{ALWAYS, Stages, with};
use crate::extensions::Extension;
use crate::ids::{ExprId, FunctionId};
use crate::operator::Jump;
use crate::source::{Report, Span};
use crate::syntax::{Attribute, Declaration, Stmt as Syntax};
use crate::tree::{Arm, Case, Constness, ExprKind, Loop, Note, Number, Stmt};
use crate::types::{Scalar, Type};
use crate::{codes, syntax};

/// SPIR-V lets constructs nest 1,023 deep, and the loops that copy nested arrays need some of that.
const MAX_CONTROL_DEPTH: u32 = 950;
const MAX_CASES: usize = 16_383;

/// Each attribute of a loop, with its control, whether it has an operand, and the SPIR-V that has it.
const LOOP_ATTRIBUTES: &[(&str, LoopControl, bool, Version)] = &[
    ("unroll", LoopControl::Unroll, false, Version::V1_0),
    ("dont_unroll", LoopControl::DontUnroll, false, Version::V1_0),
    ("loop", LoopControl::DontUnroll, false, Version::V1_0),
    ("dependency_infinite", LoopControl::DependencyInfinite, false, Version::V1_1),
    ("dependency_length", LoopControl::DependencyLength, true, Version::V1_1),
    ("min_iterations", LoopControl::MinIterations, true, Version::V1_4),
    ("max_iterations", LoopControl::MaxIterations, true, Version::V1_4),
    ("iteration_multiple", LoopControl::IterationMultiple, true, Version::V1_4),
    ("peel_count", LoopControl::PeelCount, true, Version::V1_4),
    ("partial_count", LoopControl::PartialCount, true, Version::V1_4),
    ("multiple_wait_queuesQCOM", LoopControl::MultipleWaitQueuesQCOM, false, Version::V1_0),
    ("multiple_wait_queuesQCOM", LoopControl::MultipleWaitQueuesQCOM, true, Version::V1_0),
];

/// Where in a function the checker is.
#[derive(Clone, Copy, Default)]
pub(super) struct Body {
    pub function: Option<FunctionId>,
    can_break: bool,
    can_continue: bool,
}

impl Checker<'_> {
    pub(super) fn statement(&mut self, statement: &Syntax) {
        let syntax = self.syntax;
        let checked = match *statement {
            _ if self.context.has_given_up() => return,
            Syntax::Empty => return,
            Syntax::Error(report) => {
                self.is_damaged = true;
                return self.report(syntax.errors[report].clone());
            }
            Syntax::Declaration(declaration) => return self.declaration(&syntax.declarations[declaration]),
            Syntax::Block(list, start) => return self.scope(&syntax.stmts[list], start),
            Syntax::Case(_, span) => {
                return self.error(codes::CONTROL_FLOW, span, "a label must be directly in a `switch`");
            }
            Syntax::Expr(expr) => Stmt::Expr(self.expr(expr)),
            Syntax::If { arms, otherwise, attributes } => {
                self.if_chain(&syntax.arms[arms], otherwise.map(|it| &syntax.stmts[it]), attributes)
            }
            Syntax::Loop(ref it) => return self.scoped_statement(it.span, |cx| cx.repeat(it)),
            Syntax::Switch { selector, body, attributes } => {
                let start = syntax.exprs[selector].span;
                return self.scoped_statement(start, |it| it.switch(selector, &syntax.stmts[body], attributes));
            }
            Syntax::Return(value, span) => self.return_statement(value, span),
            Syntax::Jump(jump, span) => {
                self.check_jump(jump, span);
                Stmt::Jump(jump, span)
            }
        };
        self.statements.push(checked);
    }

    fn declaration(&mut self, declaration: &Declaration) {
        match declaration {
            Declaration::Variables(variables) => self.variables(variables),
            Declaration::Function(function) => self.function(function),
            Declaration::Block(block) => self.block(block),
            Declaration::Qualifiers(qualifiers, names) => self.requalify(*qualifiers, &self.syntax.declarators[*names]),
            Declaration::Precision(precision, ty) => self.precision_statement(*precision, ty),
        }
    }

    /// The statements that `check` adds, as a list of their own.
    pub(super) fn gather(&mut self, check: impl FnOnce(&mut Self)) -> List<Stmt> {
        let first = self.statements.len();
        check(self);
        self.drop_bare_notes(first);
        let list = self.shader.stmts.extend_from_slice(&self.statements[first..]);
        self.statements.truncate(first);
        list
    }

    fn scope(&mut self, statements: &[Syntax], start: Span) {
        let outer = self.scopes.open();
        self.note(Note::Open(start));
        for statement in statements {
            self.statement(statement);
        }
        self.note(Note::Close);
        self.scopes.close(outer);
    }

    /// Adds a statement that is a scope of its own.
    fn scoped_statement(&mut self, start: Span, check: impl FnOnce(&mut Self) -> Stmt) {
        self.note(Note::Open(start));
        let checked = self.scoped(check);
        self.statements.push(checked);
        self.note(Note::Close);
    }

    fn branch(&mut self, statement: &Syntax) -> List<Stmt> {
        self.gather(|cx| match *statement {
            Syntax::Block(list, start) => cx.scope(&cx.syntax.stmts[list], start),
            _ => cx.scoped(|cx| cx.statement(statement)),
        })
    }

    pub(super) fn enter_control(&mut self, span: Span) {
        self.control_depth += 1;
        if self.control_depth > MAX_CONTROL_DEPTH && !std::mem::replace(&mut self.is_damaged, true) {
            let report = Report::invalid(
                codes::LIMIT,
                span,
                format_args!("branches nest more than {MAX_CONTROL_DEPTH} deep here"),
            );
            self.report(report.note("each `else if` nests inside the `if` before it"));
        }
    }

    #[inline(never)]
    fn if_chain(&mut self, arms: &[syntax::Arm], otherwise: Option<&Syntax>, attributes: List<Attribute>) -> Stmt {
        let depth = self.control_depth;
        let mut control = self.selection_control(attributes);
        let mut checked = SmallVec::<[Arm; 2]>::new();
        for arm in arms {
            let condition = self.condition(arm.condition);
            self.enter_control(self.span(condition));
            checked.push(Arm { condition, body: self.branch(&arm.body), control: std::mem::take(&mut control) });
        }
        let otherwise = otherwise.map_or(List::EMPTY, |statement| self.branch(statement));
        self.control_depth = depth;
        Stmt::If { arms: self.shader.arms.extend(checked), otherwise }
    }

    #[inline(never)]
    fn repeat(&mut self, it: &syntax::Loop) -> Stmt {
        let (syntax, outer) = (self.syntax, self.body);
        let (control, control_operands) = self.loop_control(it.attributes);
        if let Some(start) = it.start {
            self.statement(&syntax.stmts[start]);
        }
        self.enter_control(it.span);
        let test = |cx: &mut Self| it.condition.and_then(|condition| cx.loop_condition(&syntax.stmts[condition]));
        let mut condition = if it.tests_first { test(self) } else { None };
        let step = it.step.map(|step| self.expr(step));
        self.body = Body { can_break: true, can_continue: true, ..outer };
        let body = match syntax.stmts[it.body] {
            // The body shares the scope of the loop's own variables.
            Syntax::Block(list, _) if it.tests_first => {
                self.gather(|cx| syntax.stmts[list].iter().for_each(|inner| cx.statement(inner)))
            }
            ref body if it.tests_first => self.gather(|cx| cx.statement(body)),
            ref body => self.branch(body),
        };
        self.body = outer;
        if !it.tests_first {
            condition = test(self);
        }
        self.control_depth -= 1;
        Stmt::Loop(Loop { condition, step, body, tests_first: it.tests_first, control, control_operands })
    }

    fn loop_condition(&mut self, condition: &Syntax) -> Option<ExprId> {
        match *condition {
            Syntax::Expr(expr) => Some(self.condition(expr)),
            Syntax::Declaration(id) if let Declaration::Variables(variables) = self.syntax.declarations[id] => {
                let name = self.syntax.declarators[variables.declarators][0].name;
                let declared = self.gather(|cx| cx.variables(&variables));
                let value = match self.shader.stmts[declared] {
                    [.., Stmt::Expr(assignment)] => assignment,
                    _ => self.name(name),
                };
                Some(self.coerce(value, Type::BOOL, "a condition"))
            }
            _ => None,
        }
    }

    #[inline(never)]
    fn switch(&mut self, selector: syntax::ExprId, body: &[Syntax], attributes: List<Attribute>) -> Stmt {
        let selector = self.value(selector);
        let control = self.selection_control(attributes);
        let outer = self.body;
        let scalar = match self.ty(selector) {
            Type::Scalar(scalar) if scalar.is_integer() => scalar,
            Type::Error => Scalar::I32,
            ty => {
                let message = format!("a `switch` needs an integer, but this is {}", self.show(ty));
                self.error(codes::TYPE_MISMATCH, self.span(selector), message);
                Scalar::I32
            }
        };
        self.enter_control(self.span(selector));
        self.body.can_break = true;
        let mut cases = Vec::new();
        let mut seen = FxHashMap::default();
        for run in body.chunk_by(|_, next| !matches!(next, Syntax::Case(..))) {
            let [Syntax::Case(label, span), statements @ ..] = run else {
                self.gather(|cx| run.iter().for_each(|statement| cx.statement(statement)));
                if !self.is_damaged {
                    self.error(
                        codes::CONTROL_FLOW,
                        self.span(selector),
                        "this `switch` has statements before its first label",
                    );
                }
                continue;
            };
            let value = label.map(|label| self.early_integer(label, Constness::Constant, "a `case` label"));
            let label = value.flatten().map(|(_, value)| Number::from_int(value, scalar));
            if !matches!(value, Some(None))
                && let Some(first) = seen.insert(label, *span)
            {
                self.report(
                    Report::invalid(codes::CONTROL_FLOW, *span, "this `switch` already has this label")
                        .related(first, "first here"),
                );
            }
            if cases.len() == MAX_CASES {
                self.error(codes::LIMIT, *span, format!("a `switch` can have at most {MAX_CASES} labels"));
            }
            cases.push(Case {
                label,
                body: self.gather(|cx| statements.iter().for_each(|statement| cx.statement(statement))),
            });
        }
        if let Some(&Syntax::Case(_, span)) = body.last() {
            self.report_empty_last_label(span);
        }
        self.body = outer;
        self.control_depth -= 1;
        Stmt::Switch { selector, cases: self.shader.cases.extend(cases), control }
    }

    /// Only a few versions allow this.
    fn report_empty_last_label(&mut self, span: Span) {
        let is_allowed = matches!(self.version.number, 310 | 440 | 450);
        let report = if is_allowed { Report::warning } else { Report::invalid };
        self.report(
            report(codes::CONTROL_FLOW, span, "the last label of a `switch` needs a statement").help("add `break;`"),
        );
    }

    fn return_statement(&mut self, value: Option<syntax::ExprId>, span: Span) -> Stmt {
        let result = self.body.function.map_or(Type::Error, |function| self.shader[function].result);
        let value = value.map(|value| self.value(value));
        self.has_returned = true;
        match value {
            Some(_) if result.is_void() => {
                self.error(codes::TYPE_MISMATCH, span, "a `void` function cannot return a value");
            }
            Some(value) => {
                let value = self.coerce(value, result, "the function's result");
                if let Some(function) = self.body.function {
                    self.consume_at(value, self.shader[function].precision);
                }
                let is_precise =
                    self.body.function.is_some_and(|function| self.calls.facts(function).has_precise_result);
                self.shader.exprs[value].is_precise =
                    is_precise && !matches!(self.shader[value].kind, ExprKind::Constant);
                return Stmt::Return(Some(value), span);
            }
            None if matches!(result, Type::Void | Type::Error) => {}
            None => self.error(codes::TYPE_MISMATCH, span, format!("this function must return {}", self.show(result))),
        }
        Stmt::Return(None, span)
    }

    fn check_jump(&mut self, jump: Jump, span: Span) {
        let (word, stages) = match jump {
            Jump::Break if !self.body.can_break => {
                return self.error(codes::CONTROL_FLOW, span, "`break` must be in a loop or a `switch`");
            }
            Jump::Continue if !self.body.can_continue => {
                return self.error(codes::CONTROL_FLOW, span, "`continue` must be in a loop");
            }
            Jump::Break | Jump::Continue => return,
            Jump::Discard => ("`discard`", Stages::FRAGMENT),
            Jump::Demote => ("`demote`", Stages::FRAGMENT),
            Jump::TerminateInvocation => ("`terminateInvocation`", Stages::FRAGMENT),
            Jump::TerminateRay => ("`terminateRayEXT`", Stages::ANY_HIT),
            Jump::IgnoreIntersection => ("`ignoreIntersectionEXT`", Stages::ANY_HIT),
        };
        self.require(&ALWAYS.only_in(stages), span, word);
    }

    fn require_attribute(&mut self, attribute: &Attribute) {
        let needs = with(&[Extension::EXT_control_flow_attributes, Extension::EXT_control_flow_attributes2]);
        self.require(&needs, attribute.name.span, "an attribute");
    }

    pub(super) fn ignore_attribute(&mut self, attribute: &Attribute) {
        let message =
            format!("the attribute `{}` means nothing here, and is ignored", self.text(attribute.name.symbol));
        self.report(Report::warning(codes::QUALIFIER, attribute.name.span, message));
    }

    fn selection_control(&mut self, attributes: List<Attribute>) -> SelectionControl {
        let mut control = SelectionControl::empty();
        for attribute in &self.syntax.attributes[attributes] {
            self.require_attribute(attribute);
            match self.text(attribute.name.symbol) {
                "flatten" => control = SelectionControl::Flatten,
                "dont_flatten" | "branch" => control = SelectionControl::DontFlatten,
                _ => self.ignore_attribute(attribute),
            }
        }
        control
    }

    /// Hints that the target's SPIR-V cannot hold, or that contradict earlier ones, are dropped.
    fn loop_control(&mut self, attributes: List<Attribute>) -> (LoopControl, List<Number>) {
        let mut control = LoopControl::empty();
        let mut operands = Vec::new();
        for attribute in &self.syntax.attributes[attributes] {
            let name = self.text(attribute.name.symbol);
            if name == "multiple_wait_queuesQCOM" {
                self.require(&with(&[Extension::QCOM_multiple_wait_queues]), attribute.name.span, "this attribute");
            } else {
                self.require_attribute(attribute);
            }
            let Some(&(_, bit, _, version)) =
                LOOP_ATTRIBUTES.iter().find(|row| row.0 == name && row.2 == attribute.argument.is_some())
            else {
                self.ignore_attribute(attribute);
                continue;
            };
            let operand = attribute.argument.map(|it| self.natural(it, "the attribute's value").unwrap_or(1));
            if operand == Some(0)
                && bit.intersects(
                    LoopControl::DependencyLength
                        | LoopControl::IterationMultiple
                        | LoopControl::MultipleWaitQueuesQCOM,
                )
            {
                self.error(codes::QUALIFIER, attribute.name.span, format!("`{name}` cannot be 0"));
            }
            // To SPIR-V, 0 queues are as many as there are.
            let operand = operand.or((bit == LoopControl::MultipleWaitQueuesQCOM).then_some(0));
            let both = control | bit;
            let contradicts = both.contains(LoopControl::DontUnroll)
                && both.intersects(LoopControl::Unroll | LoopControl::PeelCount | LoopControl::PartialCount);
            if !contradicts && both != control && version <= self.context.options.target_env.spirv_version() {
                control = both;
                operands.extend(operand.map(|operand| (bit.bits(), operand)));
            }
        }
        operands.sort_unstable();
        (
            control,
            self.shader.numbers.extend(operands.into_iter().map(|(_, it)| Number::from_int(it.into(), Scalar::U32))),
        )
    }
}
