//! Expressions. The node of each depends on the control flow in which it is evaluated.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spirea_arena::Handle;

use super::dependence::{Dependence, Given};
use super::graph::{Cause, Node, Source};
use super::summary::{Demand, Need};
use super::variables::Join;
use super::{Analysis, scope_of};
use crate::builtins::{BuiltinId, Operation, Subgroup, TextureFunction};
use crate::source::Span;
use crate::syntax::{Expr, FunctionId, NodeId, VariableId};
use crate::typed::{Op, Severity, Typed};
use crate::types::{Access, Memory, Space, Type};

/// A value, or which memory a reference or a pointer refers to.
#[derive(Clone, Copy, Default)]
pub(super) struct Operand {
    pub node: Node,
    /// Whether it refers to less than all of its root.
    is_partial: bool,
}

impl Operand {
    pub(super) fn whole(node: Node) -> Self {
        Self { node, is_partial: false }
    }
}

impl Analysis<'_, '_> {
    pub(super) fn evaluate(&mut self, expr: Expr) -> Operand {
        for id in expr.iter() {
            let node = &self.module.nodes[id];
            let mut operand = self.operand(id, node);
            if let (true, Some(memory)) = (node.is_loaded, node.memory) {
                operand.node = self.load(id, memory, operand.node);
            }
            self.operands[id] = operand;
        }
        self.folded.clear();
        self.operands[expr.root()]
    }

    #[inline]
    fn operand(&mut self, id: NodeId, node: &Typed) -> Operand {
        let syntax = &self.module.syntax;
        let partial = |node| Operand { node, is_partial: true };
        Operand::whole(match node.op {
            Op::Variable(variable) if node.memory.is_none() && !self.module.variables[variable].is_global => {
                let named = self.named[variable];
                return Operand { node: self.both(named.node, self.flow), ..named };
            }
            Op::Const(_) if !self.skips.is_empty() || !self.folded.is_empty() => self.after_skip(id),
            Op::Error | Op::Type | Op::Nothing | Op::Const(_) | Op::Variable(_) => self.flow,
            Op::Skip(end) => {
                let join = self.bypass();
                self.bypasses.push(join);
                self.skips.push(end);
                self.flow
            }
            Op::Same(operand) | Op::Unary(_, operand) | Op::Convert(operand) | Op::Splat(operand) => {
                return self.operands[operand];
            }
            Op::Swizzle(base, swizzle) if !swizzle.has_repeats() && self.is_as_wide(base, node.ty) => {
                return self.operands[base];
            }
            Op::Part(base, _) | Op::Swizzle(base, _) => return partial(self.operands[base].node),
            Op::Index(base, index) => return partial(self.all_of(&[base, index])),
            Op::Binary(_, left, right) => self.all_of(&[left, right]),
            Op::Construct(arguments) => self.all_of(&syntax.operands[arguments]),
            Op::Branch(_, left) => {
                let join = self.bypass();
                self.bypasses.push(join);
                let inner = self.graph.node(Cause::Condition(syntax.nodes[left].span), &[self.operands[left].node]);
                std::mem::replace(&mut self.flow, inner)
            }
            Op::Logical { branch, right } => {
                self.rejoin();
                self.flow = self.operands[branch].node;
                self.operands[right].node
            }
            Op::Call(callee, arguments) => self.call(id, callee, &syntax.operands[arguments]),
            Op::Builtin(builtin, severity, arguments) => {
                self.builtin(id, builtin, severity, &syntax.operands[arguments])
            }
        })
    }

    /// Where the path that does not evaluate the right operand of `&&` or `||` meets the one that does.
    fn bypass(&mut self) -> Join {
        let mut join = self.variables.join();
        self.arrive(&mut join);
        join
    }

    fn rejoin(&mut self) {
        if let Some(mut join) = self.bypasses.pop() {
            self.arrive(&mut join);
            self.variables.resume(join);
        }
    }

    /// The analysis takes no account of values. So `false && x` depends on `x`, as does any constant that is made of it.
    #[cold]
    fn after_skip(&mut self, id: NodeId) -> Node {
        let (span, mut value) = (self.span(id), self.flow);
        if self.skips.pop_if(|end| *end == id).is_some() {
            self.rejoin();
            value = self.operands[NodeId::from_index(id.index() - 1)].node;
        }
        while let Some((_, part)) = self.folded.pop_if(|part| part.0 >= span.start) {
            value = self.both(value, part);
        }
        self.folded.extend((value != self.flow).then_some((span.start, value)));
        value
    }

    /// Whether a vector, or the one that a pointer points to, is of type `ty`.
    fn is_as_wide(&self, vector: NodeId, ty: Type) -> bool {
        match self.module.nodes[vector].ty {
            Type::Pointer(id) => self.module.types[id].target == ty,
            own => own == ty,
        }
    }

    #[inline]
    fn both(&mut self, one: Node, other: Node) -> Node {
        if one == other { one } else { self.graph.node(Cause::Nothing, &[one, other]) }
    }

    #[inline]
    fn all_of(&mut self, operands: &[NodeId]) -> Node {
        operands.iter().fold(self.flow, |all, &operand| match self.operands[operand].node {
            node if node == self.flow => all,
            node if all == self.flow => node,
            node => self.both(all, node),
        })
    }

    fn span(&self, id: NodeId) -> Span {
        self.module.syntax.nodes[id].span
    }

    /// What the reference or the pointer `id` refers to.
    fn load(&mut self, id: NodeId, memory: Memory, address: Node) -> Node {
        let root = self.module.nodes[id].root;
        match memory.space {
            Space::Function => self.both(address, self.variables.get(root)),
            _ if memory.is_writable() => self.graph.node(Cause::Varies(self.span(id), Source::Memory(root)), &[]),
            _ => address,
        }
    }

    pub(super) fn store(&mut self, root: VariableId, place: Operand, cause: Cause, value: Node) {
        let stored = self.graph.node(cause, &[value, place.node]);
        if place.is_partial {
            self.graph.edge(stored, self.variables.get(root));
        }
        self.variables.set(root, stored);
    }

    fn call(&mut self, id: NodeId, callee: FunctionId, arguments: &[NodeId]) -> Node {
        let summary = std::mem::take(&mut self.summaries[callee]);
        for &(given, need) in &summary.needs {
            let at = if let Given::Argument(index) | Given::Contents(index) = given {
                arguments[usize::from(index)]
            } else {
                id
            };
            let node = self.given(given, arguments);
            self.demands.push(Demand { node, need, through: Some((callee, self.span(at))) });
        }
        let result = self.depending(summary.result, arguments, Cause::Varies(self.span(id), Source::Result(callee)));
        let (mut outputs, mut alike) = (SmallVec::<[_; 4]>::new(), FxHashMap::default());
        for &(index, dependence) in &summary.outputs {
            let argument = arguments[usize::from(index)];
            let varying = Cause::Varies(self.span(argument), Source::Output(callee));
            let value = match dependence.varies {
                true => self.graph.node(varying, &[]),
                false => *alike.entry(dependence).or_insert_with(|| self.depending(dependence, arguments, varying)),
            };
            outputs.push((argument, value));
        }
        for (argument, value) in outputs {
            self.store(self.module.nodes[argument].root, self.operands[argument], Cause::Nothing, value);
        }
        self.summaries[callee] = summary;
        result
    }

    /// The node of what a call gives its callee.
    fn given(&mut self, given: Given, arguments: &[NodeId]) -> Node {
        let (Given::Argument(index) | Given::Contents(index)) = given else { return self.flow };
        let argument = arguments[usize::from(index)];
        let value = self.operands[argument].node;
        if let Given::Argument(_) = given {
            value
        } else {
            self.both(value, self.variables.get(self.module.nodes[argument].root))
        }
    }

    fn depending(&mut self, dependence: Dependence, arguments: &[NodeId], varying: Cause) -> Node {
        let node = self.graph.node(if dependence.varies { varying } else { Cause::Nothing }, &[self.flow]);
        for given in dependence.sources() {
            self.budget.spend(1);
            let source = self.given(given, arguments);
            self.graph.edge(node, source);
        }
        node
    }

    fn builtin(&mut self, id: NodeId, builtin: BuiltinId, severity: Severity, arguments: &[NodeId]) -> Node {
        let operation = builtin.get().operation;
        let is_of_this_scope = operation.collective().is_some_and(|it| scope_of(it) == self.scope);
        if is_of_this_scope && severity != Severity::Off {
            let need = Need { builtin, severity, span: self.span(id), is_of_argument: false };
            self.demands.push(Demand { node: self.flow, need, through: None });
            if let (Operation::UniformLoad | Operation::Subgroup(Subgroup::Relative(_)), &[.., last]) =
                (operation, arguments)
            {
                let need = Need { span: self.span(last), is_of_argument: true, ..need };
                self.demands.push(Demand { node: self.operands[last].node, need, through: None });
            }
        }
        let varies = match operation {
            Operation::Atomic(..) | Operation::Derivative(_) => true,
            Operation::Texture(TextureFunction::Load) => {
                matches!(self.module.nodes[arguments[0]].ty, Type::Texture(it) if it.access() == Access::ReadWrite)
            }
            Operation::Texture(function) => function.has_derivatives(),
            Operation::Subgroup(function) => !(is_of_this_scope && function.has_uniform_result()),
            _ => false,
        };
        match operation {
            _ if varies => self.graph.node(Cause::Varies(self.span(id), Source::Builtin(builtin.get().name)), &[]),
            _ => self.all_of(arguments),
        }
    }
}
