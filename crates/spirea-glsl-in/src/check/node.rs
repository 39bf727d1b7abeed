//! Makes the nodes of the typed tree, and works out what each inherits from its operands.

use spirea_arena::List;

use super::Checker;
use crate::ids::{ExprId, VariableId};
use crate::operator::BinaryOp;
use crate::qualifiers::{Flags, Precision, Storage};
use crate::source::Span;
use crate::tree::{Constness, Expr, ExprKind, Number};
use crate::types::{Contents, Scalar, Type};

impl Checker<'_> {
    pub(super) fn leaf(&mut self, kind: ExprKind, ty: Type, span: Span) -> ExprId {
        self.shader.exprs.push(Expr {
            kind,
            ty,
            span,
            constness: Constness::Runtime,
            value: List::EMPTY,
            precision: Precision::None,
            is_non_uniform: false,
            is_precise: false,
            assigns: false,
        })
    }

    /// Stands for an expression whose fault has been reported.
    #[cold]
    pub(super) fn poison(&mut self, span: Span) -> ExprId {
        self.leaf(ExprKind::Error, Type::Error, span)
    }

    /// Reports a fault, and stands for the expression that has it.
    #[cold]
    pub(super) fn fail(
        &mut self,
        code: &'static spirea_diagnostic::Code,
        span: Span,
        message: impl std::fmt::Display,
    ) -> ExprId {
        self.error(code, span, message);
        self.poison(span)
    }

    pub(super) fn constant(&mut self, ty: Type, scalars: impl IntoIterator<Item = Number>, span: Span) -> ExprId {
        let id = self.leaf(ExprKind::Constant, ty, span);
        let value = self.shader.numbers.extend(scalars);
        let expr = &mut self.shader.exprs[id];
        expr.constness = Constness::Constant;
        expr.value = value;
        id
    }

    pub(super) fn int_constant(&mut self, value: i64, scalar: Scalar, span: Span) -> ExprId {
        self.constant(Type::Scalar(scalar), [Number::from_int(value, Scalar::I64).convert(Scalar::I64, scalar)], span)
    }

    #[inline]
    pub(super) fn variable_node(&mut self, id: VariableId, span: Span) -> ExprId {
        let this = ExprId::new(self.shader.exprs.len());
        let variable = &mut self.shader.variables[id.index()];
        variable.first_use.get_or_insert(this);
        let specialized = variable.initializer.filter(|_| matches!(variable.storage, Storage::Specialized));
        self.shader.exprs.push(Expr {
            kind: ExprKind::Variable(id),
            ty: variable.ty,
            span,
            constness: if specialized.is_some() { Constness::Specialized } else { Constness::Runtime },
            value: specialized.map_or(List::EMPTY, |initializer| self.shader.exprs[initializer].value),
            precision: variable.qualifiers.precision,
            is_non_uniform: variable.qualifiers.flags.contains(Flags::NON_UNIFORM),
            is_precise: false,
            assigns: false,
        })
    }

    pub(super) fn ty(&self, expr: ExprId) -> Type {
        self.shader[expr].ty
    }

    pub(super) fn span(&self, expr: ExprId) -> Span {
        self.shader[expr].span
    }

    /// A node that has operands. It is folded if they are constants.
    #[inline(always)]
    pub(super) fn node(&mut self, kind: ExprKind, ty: Type, span: Span) -> ExprId {
        let mut constness = Constness::Constant;
        let mut highest = Precision::None;
        let mut has_non_uniform_operand = false;
        let mut assigns = matches!(kind, ExprKind::Assign(..) | ExprKind::Update { .. });
        self.shader.for_each_operand(kind, |operand| {
            let operand = &self.shader[operand];
            constness = constness.min(operand.constness);
            highest = highest.max(operand.precision);
            has_non_uniform_operand |= operand.is_non_uniform;
            assigns |= operand.assigns;
        });
        if highest.is_relaxed() {
            self.relax_operands(kind, highest);
        }
        let id = self.shader.exprs.push(Expr {
            kind,
            ty,
            span,
            constness,
            value: List::EMPTY,
            precision: self.precision_of(kind, ty, highest),
            is_non_uniform: self.is_non_uniform(kind, has_non_uniform_operand),
            is_precise: false,
            assigns,
        });
        if constness != Constness::Runtime {
            self.evaluate_early(id);
        }
        id
    }

    /// Whether a result is `nonuniformEXT`. The specification leaves constructors out, but shaders count on them.
    #[inline(always)]
    fn is_non_uniform(&self, kind: ExprKind, has_non_uniform_operand: bool) -> bool {
        let shader = &self.shader;
        match kind {
            ExprKind::NonUniform(_) => true,
            ExprKind::Builtin(..) | ExprKind::Assign(..) => false,
            ExprKind::Call(function, _) => shader[function].has_non_uniform_result,
            ExprKind::Update { target: source, .. } | ExprKind::Binary(BinaryOp::Comma, _, source) => {
                shader[source].is_non_uniform
            }
            ExprKind::Member(base, index) if let Type::Struct(id) = shader[base].ty => {
                let flags = shader.types[id].members[index as usize].qualifiers.flags;
                has_non_uniform_operand || flags.contains(Flags::NON_UNIFORM)
            }
            _ => has_non_uniform_operand,
        }
    }

    /// Settles when an expression whose operands are known early is known itself.
    fn evaluate_early(&mut self, id: ExprId) {
        let mut expr = self.shader[id];
        let can_specialize = self.can_specialize(expr.kind, expr.ty);
        if expr.constness == Constness::Constant || can_specialize {
            expr.value = self.fold(expr.kind, expr.ty, expr.span).unwrap_or(List::EMPTY);
        }
        if expr.constness == Constness::Constant && !expr.value.is_empty() {
            self.check_finite(&expr);
            expr.kind = ExprKind::Constant;
        } else {
            expr.constness = if can_specialize { Constness::Specialized } else { Constness::Runtime };
        }
        self.shader.exprs[id] = expr;
    }

    /// Whether `OpSpecConstantOp` or `OpSpecConstantComposite` can do this.
    fn can_specialize(&self, kind: ExprKind, ty: Type) -> bool {
        let is_whole = |ty: Type| matches!(ty, Type::Scalar(scalar) | Type::Vector(scalar, _) if !scalar.is_float());
        let is_float = |ty: Type| matches!(ty, Type::Scalar(scalar) | Type::Vector(scalar, _) if scalar.is_float());
        match kind {
            ExprKind::Member(..) | ExprKind::Swizzle(..) => true,
            ExprKind::Index(_, index) => self.shader.constant(index).is_some(),
            ExprKind::Unary(_, operand) => is_whole(self.ty(operand)),
            ExprKind::Binary(BinaryOp::Comma, ..) => false,
            ExprKind::Binary(BinaryOp::Equal | BinaryOp::NotEqual, left, _) => {
                self.ty(left).is_scalar() && is_whole(self.ty(left))
            }
            ExprKind::Binary(_, left, _) => is_whole(self.ty(left)),
            ExprKind::Select(..) => is_whole(ty) || is_float(ty),
            ExprKind::Convert(operand) => {
                let from = self.ty(operand);
                is_whole(from) && is_whole(ty)
                    || is_float(from) && is_float(ty)
                    || from.scalar() == Some(Scalar::Bool) && is_float(ty)
            }
            ExprKind::Construct(arguments) => {
                let is_converted = |&it: &ExprId| ty.scalar().is_none() || self.ty(it).scalar() == ty.scalar();
                self.shader.arguments[arguments].iter().all(is_converted)
            }
            _ => false,
        }
    }

    pub(super) fn holds(&self, ty: Type, contents: Contents) -> bool {
        self.shader.holds(ty, contents)
    }
}
