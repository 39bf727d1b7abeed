//! Proves that what invocations must do together is done in uniform control flow.
//!
//! Each function becomes a graph, callees first, and then a summary for its callers. Only the functions that lead to a
//! collective operation, and those that they call, are looked at.

mod dependence;
mod expr;
mod graph;
mod statement;
mod summary;
mod variables;

use spirea_arena::{Arena, Handle};
use spirea_wgsl_spec::UniformAcross;

use self::dependence::Dependences;
use self::expr::Operand;
use self::graph::{Cause, Graph, Node, Source};
use self::summary::{Demand, Summary};
use self::variables::{Join, Variables};
use crate::builtins::Collective;
use crate::codes;
use crate::limits::Budget;
use crate::source::{Report, Reports};
use crate::syntax::{FunctionId, NodeId, VariableId};
use crate::typed::{Behavior, Module};
use crate::types::{Space, Type};

struct Analysis<'m, 'a> {
    module: &'m Module<'a>,
    /// The invocations that are compared.
    scope: UniformAcross,
    budget: Budget,
    summaries: Arena<FunctionId, Summary>,
    operands: Arena<NodeId, Operand>,
    /// The value of each `let` and parameter.
    named: Arena<VariableId, Operand>,

    // Of the function in hand.
    graph: Graph,
    variables: Variables,
    demands: Vec<Demand>,
    /// The control flow at the point that the walk has reached.
    flow: Node,
    result: Node,
    /// For each parameter that points into `function`: its index, itself, and what it is left pointing to.
    outputs: Vec<(u8, VariableId, Node)>,
    /// Where the enclosing constructs' `break`s and `continue`s go.
    breaks: Vec<Join>,
    continues: Vec<Join>,
    /// For each `&&` and `||` whose right operand is in hand, where that ends.
    bypasses: Vec<Join>,
    /// The nodes of those that are constants.
    skips: Vec<NodeId>,
    /// Where each constant starts that is made of one, with its value.
    folded: Vec<(u32, Node)>,
}

/// The invocations that must do an operation together.
fn scope_of(collective: Collective) -> UniformAcross {
    if collective == Collective::Subgroup { UniformAcross::Subgroup } else { UniformAcross::Workgroup }
}

pub(crate) fn analyze(module: &Module, reports: &mut Reports) {
    for scope in [UniformAcross::Workgroup, UniformAcross::Subgroup] {
        let has_needs = |id: FunctionId| {
            Collective::ALL.iter().any(|&it| scope_of(it) == scope && module.functions[id].collectives[it as usize])
        };
        if !module.function_order.iter().any(|&id| has_needs(id)) {
            continue;
        }
        let mut is_wanted: Arena<FunctionId, bool> = module.functions.side_table();
        for &id in module.function_order.iter().rev() {
            is_wanted[id] |= has_needs(id);
            if is_wanted[id] {
                module.functions[id].callees.iter().for_each(|&callee| is_wanted[callee] = true);
            }
        }
        let mut analysis = Analysis::new(module, scope);
        for &id in module.function_order.iter().filter(|&&id| is_wanted[id]) {
            analysis.function(id, reports);
            if analysis.budget.is_spent() {
                let message = "this function changes too many variables in too many nested branches to be analysed";
                reports.add(Report::unsupported(codes::LIMIT, module.syntax.functions[id].name.span, message));
                return;
            }
        }
    }
}

impl<'m, 'a> Analysis<'m, 'a> {
    fn new(module: &'m Module<'a>, scope: UniformAcross) -> Self {
        Self {
            module,
            scope,
            budget: Budget::for_nodes(module.nodes.len()),
            summaries: module.functions.side_table(),
            operands: module.nodes.side_table(),
            named: module.variables.side_table(),
            graph: Graph::default(),
            variables: Variables::new(module.variables.side_table()),
            demands: Vec::new(),
            flow: Node::default(),
            result: Node::default(),
            outputs: Vec::new(),
            breaks: Vec::new(),
            continues: Vec::new(),
            bypasses: Vec::new(),
            skips: Vec::new(),
            folded: Vec::new(),
        }
    }

    fn function(&mut self, id: FunctionId, reports: &mut Reports) {
        let syntax = &self.module.syntax;
        self.graph.clear();
        self.variables.clear();
        self.demands.clear();
        self.outputs.clear();
        self.flow = self.graph.node(Cause::Start, &[]);
        self.result = self.graph.node(Cause::Nothing, &[]);
        let parameters = syntax.functions[id].parameters;
        parameters.iter().for_each(|it| self.parameter(it, (it.index() - parameters.start.index()) as u8));
        if self.block(syntax.functions[id].body).contains(Behavior::NEXT) {
            self.leave();
        }

        let needs = summary::settle(syntax, &mut self.graph, &mut self.demands, |report| _ = reports.add(report));
        if self.module.functions[id].stage.is_none() {
            let mut dependences = Dependences::new(&self.graph);
            let outputs = self
                .outputs
                .iter()
                .map(|&(index, _, node)| (index, dependences.of(node).without_argument(index)))
                .collect();
            self.summaries[id] = Summary { needs, result: dependences.of(self.result), outputs };
        }
    }

    fn parameter(&mut self, id: VariableId, index: u8) {
        let variable = &self.module.variables[id];
        let cause = match variable.uniform_across {
            Some(across) if across < self.scope => {
                Cause::Varies(self.module.syntax.variables[id].name.span, Source::Input(id))
            }
            _ => Cause::Parameter(index),
        };
        self.named[id] = Operand::whole(self.graph.node(cause, &[]));
        if let Type::Pointer(pointer) = variable.value.ty
            && self.module.types[pointer].memory.space == Space::Function
        {
            self.variables.declare(id, self.graph.node(Cause::Contents(index), &[]));
            self.outputs.push((index, id, self.graph.node(Cause::Nothing, &[])));
        }
    }

    /// Notes what the function leaves behind its pointers when it returns here.
    fn leave(&mut self) {
        self.budget.spend(self.outputs.len());
        for &(_, variable, output) in &self.outputs {
            self.graph.edge(output, self.variables.get(variable));
        }
    }
}
