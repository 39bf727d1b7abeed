//! Calls, and those of a source's own functions.

use spirea_arena::List;

use super::{Checker, ensure};
use crate::codes;
use crate::predeclared::{Generator, Word};
use crate::resolve::Binding;
use crate::source::{Failed, Outcome, Report};
use crate::syntax::{DeclarationKind, Expr, FunctionId, NodeId, NodeKind};
use crate::typed::{Op, Phase, Typed};
use crate::types::Type;

impl Checker<'_, '_> {
    pub(super) fn call(&mut self, id: NodeId, callee: NodeId, arguments: List<NodeId>) -> Outcome<Typed> {
        let phase = self.values(&self.syntax.operands[arguments]);
        match (self.nodes[callee].op, self.predeclared(callee), self.resolution.bindings[callee]) {
            (Op::Type, ..) => self.construct(id, self.nodes[callee].ty, arguments, phase?),
            (Op::Nothing, Some(Word::Function(builtin)), _) => self.builtin(id, callee, builtin, arguments, phase?),
            (
                Op::Nothing,
                Some(Word::Generator(it @ (Generator::Vector(_) | Generator::Matrix(..) | Generator::Array))),
                _,
            ) => self.construct_inferred(id, it, arguments, phase?),
            (Op::Nothing, _, Binding::Global(declaration))
                if let DeclarationKind::Function(function) = self.syntax.declarations[declaration].kind =>
            {
                phase.and_then(|_| self.call_function(id, function, arguments))
            }
            _ => Err(self.misused(callee, "a function or a type")),
        }
    }

    fn call_function(&mut self, id: NodeId, callee: FunctionId, list: List<NodeId>) -> Outcome<Typed> {
        let (function, arguments) = (&self.syntax.functions[callee], &self.syntax.operands[list]);
        let (name, span) = (self.syntax.text(function.name), self.span(id));
        let Some(caller) = self.body.map(|it| it.function) else {
            return Err(self.error(
                codes::NOT_CONSTANT,
                span,
                format!("`{name}` can be called only in a function's body"),
            ));
        };
        ensure!(
            self,
            self.functions[callee].stage.is_none(),
            CALL,
            span,
            "`{name}` is an entry point, which cannot be called"
        );
        if arguments.len() != function.parameters.len() {
            let message =
                format!("`{name}` takes {}, but is given {}", count(function.parameters.len()), arguments.len());
            return Err(self
                .reports
                .add(Report::invalid(codes::CALL, span, message).related(function.name.span, "declared here")));
        }
        let mut outcome = Ok(());
        for (index, (&argument, parameter)) in arguments.iter().zip(function.parameters.iter()).enumerate() {
            let wanted = self.variables[parameter].value.ty;
            let passed = self
                .pass_buffer(argument, parameter)
                .unwrap_or_else(|| self.expect(argument, wanted, format_args!("argument {} of `{name}`", index + 1)));
            outcome = outcome.and(passed);
        }
        outcome?;
        self.check_aliasing(callee, arguments)?;
        let (result, collectives) = (self.functions[callee].result, self.functions[callee].collectives);
        let caller = &mut self.functions[caller];
        caller.callees.push(callee);
        caller.collectives.iter_mut().zip(collectives).for_each(|(own, inherited)| *own |= inherited);
        if result == Type::Error { Err(Failed) } else { Ok(Typed::new(Op::Call(callee, list), result, Phase::Runtime)) }
    }

    pub(super) fn call_statement(&mut self, expr: Expr) -> Outcome {
        self.evaluate(expr);
        let Typed { op, ty, .. } = self.nodes[expr.root()];
        let must_be_used = match op {
            Op::Error => return Err(Failed),
            Op::Call(function, _) => self.functions[function].must_use,
            Op::Builtin(builtin, ..) => ty != Type::Void && builtin.get().operation.must_be_used(),
            _ => true,
        };
        if must_be_used
            && let NodeKind::Call(callee, _) = self.syntax.nodes[expr.root()].kind
            && let NodeKind::Name(name, _) = self.syntax.nodes[callee].kind
        {
            let message = format!("the result of `{}` must be used", self.syntax.symbols.text(name));
            let report = Report::invalid(codes::CALL, self.syntax.span(expr), message);
            return Err(self.reports.add(report.help("to drop it, write `_ = ` before the call")));
        }
        Ok(())
    }

    /// The types of some arguments, in parentheses.
    #[cold]
    pub(super) fn show_arguments(&self, arguments: &[NodeId]) -> String {
        const MOST_SHOWN: usize = 16;
        let mut shown: Vec<_> =
            arguments.iter().take(MOST_SHOWN).map(|&it| self.types.show(self.nodes[it].ty).to_string()).collect();
        shown.extend((arguments.len() > MOST_SHOWN).then(|| "…".to_owned()));
        format!("`({})`", shown.join(", "))
    }
}

pub(super) fn count(arguments: usize) -> String {
    format!("{arguments} argument{}", if arguments == 1 { "" } else { "s" })
}
