//! The loop over an expression's nodes, names, and what a node's user asks of it.

use std::fmt::Display;

use spirea_arena::List;
use spirea_diagnostic::Code;
use spirea_number::Number;
use spirea_wgsl_spec::{Enable, Stages};

use super::{Checker, ensure};
use crate::codes;
use crate::constant::{Const, Evaluated, Value};
use crate::lex::Symbol;
use crate::predeclared::Word;
use crate::resolve::Binding;
use crate::source::{Failed, Outcome, Report};
use crate::syntax::{DeclarationKind, Expr, NodeId, NodeKind, VariableId};
use crate::typed::{Accesses, Op, Phase, Typed};
use crate::types::{Access, Has, Numeric, Scalar, Space, Type};

impl Checker<'_, '_> {
    /// Checks each node. Whether that failed shows when the root is used.
    pub(super) fn evaluate(&mut self, expr: Expr) {
        for id in expr.iter() {
            self.nodes[id] = self.node(id).unwrap_or_default();
        }
    }

    /// The type of an expression whose value is needed.
    pub(super) fn value_expr(&mut self, expr: Expr) -> Outcome<Type> {
        self.evaluate(expr);
        self.value(expr.root())
    }

    #[inline]
    fn node(&mut self, id: NodeId) -> Outcome<Typed> {
        match self.syntax.nodes[id].kind {
            NodeKind::Bool(value) => {
                Ok(Typed::constant(self.constants.add_numbers(&[Number::from_bool(value)]), Type::BOOL))
            }
            NodeKind::Number(index) => self.literal(id, Const::Numbers(index)),
            NodeKind::Name(symbol, template) => self.name(id, symbol, template),
            NodeKind::Call(callee, arguments) => self.call(id, callee, arguments),
            NodeKind::Unary(op, operand) => self.unary(id, op, operand),
            NodeKind::AddressOf(operand) => self.address_of(operand),
            NodeKind::Indirection(operand) => self.indirection(operand),
            NodeKind::Binary(op, left, right) => self.binary(id, op, left, right),
            NodeKind::Branch { op, left, end } => self.branch(op, left, end),
            NodeKind::Logical { op, branch, right } => self.logical(op, branch, right),
            NodeKind::Member(base, name) => self.member(id, base, name),
            NodeKind::Index(base, index) => self.index(base, index),
            NodeKind::Target(target) => self.operand(target).map(|it| Typed { op: Op::Same(target), ..it }),
        }
    }

    fn literal(&mut self, id: NodeId, value: Const) -> Outcome<Typed> {
        let scalar = Scalar::of_number(self.constants.value(value, Numeric::BOOL).numbers[0].ty());
        if scalar == Scalar::F16 {
            self.require(Enable::F16, self.span(id), "the suffix `h`")?;
        }
        Ok(Typed::constant(value, scalar))
    }

    #[inline]
    fn name(&mut self, id: NodeId, symbol: Symbol, template: List<NodeId>) -> Outcome<Typed> {
        let nothing = Typed::new(Op::Nothing, Type::Void, Phase::Const);
        let typed = match self.resolution.bindings[id] {
            Binding::Local(variable) => self.variables[variable].value,
            Binding::Global(declaration) => match self.syntax.declarations[declaration].kind {
                DeclarationKind::Variable(variable) => self.global(id, variable)?,
                DeclarationKind::Function(_) => nothing,
                _ => Typed::new(Op::Type, self.declared_types[declaration], Phase::Const),
            },
            Binding::Undeclared => match *self.syntax.symbols.word(symbol).ok_or(Failed)? {
                Word::Generator(generator) => return self.generated(id, generator, template),
                Word::Function(_) => return Ok(nothing),
                Word::Type(ty) => {
                    if self.types.has(ty).contains(Has::F16) {
                        self.require(Enable::F16, self.span(id), "`f16`")?;
                    }
                    Typed::new(Op::Type, ty, Phase::Const)
                }
                _ => nothing,
            },
        };
        ensure!(
            self,
            template.is_empty(),
            TYPE,
            self.span(id),
            "`{}` takes no template list",
            self.syntax.symbols.text(symbol)
        );
        if typed.ty == Type::Error { Err(Failed) } else { Ok(typed) }
    }

    fn global(&mut self, id: NodeId, variable: VariableId) -> Outcome<Typed> {
        let value = self.variables[variable].value;
        if value.phase != Phase::Runtime {
            return Ok(value);
        }
        let (span, name) = (self.span(id), self.syntax.text(self.syntax.variables[variable].name));
        ensure!(
            self,
            self.body.is_some(),
            NOT_CONSTANT,
            span,
            "`{name}` is a variable, which only a function's body can use"
        );
        match (value.memory, value.ty) {
            (Some(memory), _) if memory.space == Space::Workgroup => {
                self.restrict(Stages::COMPUTE, span, "the workgroup variable ", name);
            }
            (Some(memory), _) if memory.space == Space::Storage && memory.is_writable() => {
                self.restrict(!Stages::VERTEX, span, "the writable buffer ", name);
            }
            (_, Type::Texture(texture)) if texture.access() != Access::Read => {
                self.restrict(!Stages::VERTEX, span, "the writable texture ", name);
            }
            _ => {}
        }
        Ok(value)
    }

    /// What WGSL declares by the name that `id` is, unless the source has its own meaning for that.
    pub(super) fn predeclared(&self, id: NodeId) -> Option<Word> {
        match (self.syntax.nodes[id].kind, self.resolution.bindings[id]) {
            (NodeKind::Name(symbol, _), Binding::Undeclared) => self.syntax.symbols.word(symbol).copied(),
            _ => None,
        }
    }

    /// A node that must be a value or a reference.
    #[inline]
    pub(super) fn operand(&mut self, id: NodeId) -> Outcome<Typed> {
        let node = self.nodes[id];
        match (node.op, node.ty) {
            (Op::Type, _) | (_, Type::Error | Type::Void) => Err(self.misused(id, "a value")),
            _ => Ok(node),
        }
    }

    /// The error for a node that is not what is `wanted`.
    #[cold]
    pub(super) fn misused(&mut self, id: NodeId, wanted: &str) -> Failed {
        let found = match (self.nodes[id].op, self.predeclared(id)) {
            (Op::Error, _) => return Failed,
            (Op::Type, _) => "a type",
            (_, Some(Word::Generator(_))) => "a type without its template list",
            (_, Some(Word::Space(_))) => "an address space",
            (_, Some(Word::Access(_))) => "an access mode",
            (_, Some(Word::Format(_))) => "a texel format",
            (Op::Nothing, _) => "a function",
            _ if self.nodes[id].ty == Type::Void => "a call that gives no value",
            _ => "a value",
        };
        let message = match self.syntax.nodes[id].kind {
            NodeKind::Name(symbol, _) => {
                format!("expected {wanted}, but `{}` is {found}", self.syntax.symbols.text(symbol))
            }
            _ => format!("expected {wanted}, found {found}"),
        };
        self.error_at(codes::MISUSED_NAME, id, message)
    }

    /// The type of a node whose value is needed. A reference is loaded.
    #[inline]
    pub(super) fn value(&mut self, id: NodeId) -> Outcome<Type> {
        let node = self.operand(id)?;
        if node.memory.is_some() && !node.is_loaded {
            if !self.types.is_constructible(node.ty) {
                return Err(self.cannot_load(id));
            }
            self.nodes[id].is_loaded = true;
            self.note_access(node.root, Accesses::READ);
        }
        Ok(node.ty)
    }

    #[cold]
    fn cannot_load(&mut self, id: NodeId) -> Failed {
        let ty = self.nodes[id].ty;
        let report =
            Report::invalid(codes::TYPE, self.span(id), format!("{} cannot be used as a value", self.show(ty)));
        let help = if matches!(ty, Type::Atomic(_)) {
            "read it with `atomicLoad(&…)`"
        } else {
            "use its parts, or take its address with `&`"
        };
        self.reports.add(report.help(help))
    }

    /// The values of all these nodes, and the phase in which the last is known.
    pub(super) fn values(&mut self, ids: &[NodeId]) -> Outcome<Phase> {
        let mut outcome = Ok(Phase::Const);
        for &id in ids {
            outcome = self.value(id).and(outcome).map(|phase| phase.max(self.nodes[id].phase));
        }
        outcome
    }

    /// Converts a value to a type that it is known to become automatically. Only constants have any to become.
    #[inline]
    pub(super) fn convert(&mut self, id: NodeId, to: Type) -> Outcome {
        if let Typed { op: Op::Const(value), ty, .. } = self.nodes[id]
            && ty != to
        {
            let converted = self.constants.convert(&self.types, value, ty, to);
            self.nodes[id] = Typed::constant(self.evaluated(id, converted)?.unwrap_or(Const::Zero), to);
        }
        Ok(())
    }

    pub(super) fn concretize(&mut self, id: NodeId) -> Outcome<Type> {
        let ty = self.types.concrete(self.nodes[id].ty);
        self.convert(id, ty).map(|()| ty)
    }

    /// Requires the value of a node, which is `what`, to have or to become a type.
    #[inline]
    pub(super) fn expect(&mut self, id: NodeId, wanted: Type, what: impl Display) -> Outcome {
        let found = self.value(id)?;
        if found == wanted {
            Ok(())
        } else if self.types.converts(found, wanted) {
            self.convert(id, wanted)
        } else {
            Err(self.mismatch(id, wanted, &what))
        }
    }

    #[cold]
    fn mismatch(&mut self, id: NodeId, wanted: Type, what: &dyn Display) -> Failed {
        if wanted == Type::Error {
            return Failed;
        }
        let found = self.nodes[id].ty;
        let message = format!("{what} must be {}, but this is {}", self.show(wanted), self.show(found));
        let report = Report::invalid(codes::MISMATCH, self.span(id), message);
        let report = match (found, wanted) {
            (Type::Numeric(found), Type::Numeric(wanted)) if found.of(wanted.scalar) == wanted => {
                report.help(format!("convert it with `{wanted}(…)`"))
            }
            (_, Type::Pointer(pointer)) if self.types[pointer].target == found => {
                report.help("take its address with `&`")
            }
            (Type::Pointer(pointer), _) if self.types[pointer].target == wanted => report.help("read it with `*`"),
            _ => report,
        };
        self.reports.add(report)
    }

    /// Requires the value of a node to be, or to become, an `i32` or a `u32`.
    pub(super) fn integer(&mut self, id: NodeId, what: impl Display) -> Outcome<Type> {
        let ty = self.value(id)?;
        let is_integer = ty.scalar().is_some_and(Scalar::is_integer);
        ensure!(self, is_integer, MISMATCH, self.span(id), "{what} must be an integer, but this is {}", self.show(ty));
        self.concretize(id)
    }

    pub(super) fn known_by(&mut self, phase: Phase, id: NodeId, what: impl Display) -> Outcome {
        let kind =
            if phase == Phase::Const { "a const-expression" } else { "a const-expression or an override-expression" };
        ensure!(self, self.nodes[id].phase <= phase, NOT_CONSTANT, self.span(id), "{what} must be {kind}");
        self.needs_value(id)
    }

    /// A value that a type or a rule depends on is evaluated even where `&&` or `||` skips it.
    fn needs_value(&mut self, id: NodeId) -> Outcome {
        if self.unevaluated.is_empty() {
            return Ok(());
        }
        let first = self.unevaluated.range(self.first_node(id)..=id).next();
        let Some((&node, (code, message))) = first else { return Ok(()) };
        Err(self.reports.error(code, self.span(node), message))
    }

    #[inline]
    pub(super) fn numbers(&self, id: NodeId) -> Option<Value<'_>> {
        self.nodes[id].numbers(&self.constants)
    }

    pub(super) fn constant_integer(&self, id: NodeId) -> Option<i64> {
        self.numbers(id).map(|value| value.numbers[0].to_i128() as i64)
    }

    /// Reports a failed evaluation. One that the shader would never do has no error, and no value.
    #[inline]
    pub(super) fn evaluated<T>(&mut self, id: NodeId, result: Evaluated<T>) -> Outcome<Option<T>> {
        match result {
            Ok(value) => Ok(Some(value)),
            Err(message) => self.failed_evaluation(codes::CONSTANT, id, message).map(|()| None),
        }
    }

    #[cold]
    pub(super) fn failed_evaluation(&mut self, code: &'static Code, id: NodeId, message: String) -> Outcome {
        if self.skipped == 0 {
            return Err(self.error_at(code, id, message));
        }
        self.unevaluated.entry(id).or_insert((code, message));
        Ok(())
    }

    /// The constant that an evaluation gave.
    pub(super) fn folded(
        &mut self,
        id: NodeId,
        result: Evaluated<impl AsRef<[Number]>>,
        ty: Numeric,
    ) -> Outcome<Typed> {
        let value = self.evaluated(id, result)?.map_or(Const::Zero, |it| self.constants.add_numbers(it.as_ref()));
        Ok(Typed::constant(value, ty))
    }
}
