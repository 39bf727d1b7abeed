//! What a caller needs to know of a function, and the errors that its graph shows.

use super::dependence::{Dependence, Given};
use super::graph::{Cause, Graph, Node, Source};
use crate::builtins::{BuiltinId, Collective};
use crate::codes;
use crate::source::{Report, Span};
use crate::syntax::{FunctionId, Syntax};
use crate::typed::Severity;

/// The call of a built-in function for whose sake something must be uniform.
#[derive(Clone, Copy)]
pub(super) struct Need {
    pub builtin: BuiltinId,
    pub severity: Severity,
    pub span: Span,
    /// Whether it is an argument that must be uniform, and not the control flow.
    pub is_of_argument: bool,
}

/// A node that must be uniform.
pub(super) struct Demand {
    pub node: Node,
    pub need: Need,
    /// The call, or its argument, through which the need comes from another function.
    pub through: Option<(FunctionId, Span)>,
}

#[derive(Clone, Default)]
pub(super) struct Summary {
    /// What must be uniform, each for its most severe need.
    pub needs: Vec<(Given, Need)>,
    pub result: Dependence,
    /// For each pointer into `function`, by its index, what it points to afterwards.
    pub outputs: Vec<(u8, Dependence)>,
}

/// Passes on to callers the demands that the function leaves to them, and reports those that it breaks itself.
pub(super) fn settle(
    syntax: &Syntax,
    graph: &mut Graph,
    demands: &mut [Demand],
    mut report: impl FnMut(Report),
) -> Vec<(Given, Need)> {
    let mut needs = Vec::new();
    demands.sort_by_key(|it| it.need.severity);
    graph.begin_search();
    for demand in &*demands {
        let mut source = None;
        graph.reach(demand.node, |node, cause| match Given::of(cause) {
            Some(given) => needs.push((given, demand.need)),
            None => source = source.or(matches!(cause, Cause::Varies(..)).then_some(node)),
        });
        source.into_iter().for_each(|source| report(failure(syntax, graph, demand, source)));
    }
    needs
}

/// It shows the chain from the value that varies to the call.
#[cold]
fn failure(syntax: &Syntax, graph: &Graph, demand: &Demand, source: Node) -> Report {
    const MOST_STEPS: usize = 6;
    let Need { builtin, severity, span, is_of_argument } = demand.need;
    let (name, rule) = (builtin.get().name, builtin.get().operation.collective());
    let message = match is_of_argument {
        true => format!("this argument of `{name}` must be uniform, but may differ between invocations"),
        false => format!("`{name}` must be called in uniform control flow, but only some invocations may reach it"),
    };
    let make = if severity == Severity::Error { Report::invalid } else { Report::warning };
    let mut report = make(codes::UNIFORMITY, span, message);
    let variable = |id| syntax.text(syntax.variables[id].name);
    let function = |id| syntax.text(syntax.functions[id].name);
    let step = |node| match graph.cause(node) {
        Cause::Varies(span, source) => Some((
            span,
            match source {
                Source::Input(id) => format!("the input `{}` may differ between invocations", variable(id)),
                Source::Memory(id) => {
                    format!("`{}` can be written, so invocations may read different values", variable(id))
                }
                Source::Builtin(name) => format!("the result of `{name}` may differ between invocations"),
                Source::Result(id) => format!("the result of `{}` may differ between invocations", function(id)),
                Source::Output(id) => format!("what `{}` writes here may differ between invocations", function(id)),
            },
        )),
        Cause::Assignment(span, id) => Some((span, format!("so `{}` may differ", variable(id)))),
        Cause::Condition(span) => Some((span, "so invocations may go different ways here".to_owned())),
        _ => None,
    };
    let mut steps: Vec<_> = graph.path(source).filter_map(step).collect();
    if steps.len() > MOST_STEPS {
        steps.drain(MOST_STEPS / 2..steps.len() - MOST_STEPS / 2);
    }
    steps.extend(demand.through.map(|(callee, span)| (span, format!("and `{}` leads to `{name}`", function(callee)))));
    for (number, (span, text)) in (1..).zip(steps) {
        report = report.related(span, format!("{number}. {text}"));
    }
    let rule = rule.filter(|it| matches!(it, Collective::Derivative | Collective::Subgroup));
    let remedy = match (is_of_argument, rule) {
        (true, _) => "give every invocation the same argument",
        (false, Some(_)) => "make the call before the invocations part",
        (false, None) => "move the call to where every invocation of the workgroup reaches it",
    };
    match rule {
        Some(rule) => report.help(format!("{remedy}, or allow it with `@diagnostic(off, {rule})`")),
        None => report.help(remedy),
    }
}
