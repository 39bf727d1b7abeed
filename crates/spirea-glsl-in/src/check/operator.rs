//! The types of operators.

use std::ops::ControlFlow;

use super::Checker;
use crate::availability::with;
use crate::extensions::Extension;
use crate::ids::ExprId;
use crate::operator::{BinaryOp, UnaryOp};
use crate::source::{Report, Span};
use crate::tree::ExprKind;
use crate::types::{Contents, Family, Scalar, Type};
use crate::{codes, syntax};

/// A binary operator whose operands are being checked.
pub(super) struct OpenOperator {
    syntax: syntax::ExprId,
    left: Option<ExprId>,
}

/// Whether `+` and its like take these components.
fn is_arithmetic(scalar: Scalar) -> bool {
    scalar.is_integer() || scalar.family() == Family::Float
}

/// The type of `left op right` for an arithmetic or bitwise operator, when both have the same components.
#[inline]
fn arithmetic_type(op: BinaryOp, left: Type, right: Type) -> Option<Type> {
    use Type::{Matrix, Scalar as One, Vector};
    let is_product = op == BinaryOp::Multiply;
    match (left, right) {
        (Matrix { scalar, columns: shared, rows }, Matrix { columns, rows: other, .. }) if is_product => {
            (shared == other).then_some(Matrix { scalar, columns, rows })
        }
        (Matrix { scalar, columns: shared, rows: kept }, vector @ Vector(..))
        | (vector @ Vector(..), Matrix { scalar, columns: kept, rows: shared }) => {
            (is_product && vector.components() == Some(shared.into())).then_some(Type::vector(scalar, kept.into()))
        }
        (other, One(_)) | (One(_), other) if other.is_cooperative() => is_product.then_some(other),
        (other, One(_)) | (One(_), other) => Some(other),
        _ => (left == right).then_some(left),
    }
}

impl Checker<'_> {
    pub(super) fn unary(&mut self, op: UnaryOp, operand: syntax::ExprId, span: Span) -> ExprId {
        let operand = self.value(operand);
        let ty = self.ty(operand);
        let is_valid = match op {
            UnaryOp::Not => ty == Type::BOOL,
            UnaryOp::Complement => {
                ty.scalar().is_some_and(Scalar::is_integer) && !matches!(ty, Type::CooperativeMatrix(..))
            }
            UnaryOp::Plus | UnaryOp::Negate => ty.scalar().is_some_and(is_arithmetic),
        };
        if !is_valid {
            return self.wrong_operands(op.spelling(), &[operand], span);
        }
        self.require_arithmetic(ty, span);
        self.node(ExprKind::Unary(op, operand), ty, span)
    }

    #[inline(never)]
    pub(super) fn step(&mut self, op: BinaryOp, operand: syntax::ExprId, is_postfix: bool, span: Span) -> ExprId {
        let target = self.value(operand);
        let scalar = match self.ty(target) {
            Type::Reference(_) => Scalar::I32,
            ty if let Some(scalar) = ty.scalar().filter(|&it| is_arithmetic(it)) => scalar,
            _ => return self.wrong_operands(if op == BinaryOp::Add { "++" } else { "--" }, &[target], span),
        };
        let one = self.int_constant(1, scalar, span);
        self.update(op, target, one, is_postfix, span)
    }

    /// Checks `a + b * (c - d) ...` in a loop, since nothing bounds how many operators are inside each other.
    pub(super) fn binary_tree(&mut self, mut next: syntax::ExprId) -> ExprId {
        let outer = self.open_operators.len();
        loop {
            while let syntax::ExprKind::Binary(_, left, _) = self.syntax.exprs[next].kind {
                self.open_operators.push(OpenOperator { syntax: next, left: None });
                next = left;
            }
            let operand = self.value(next);
            match self.close_operators(operand, outer) {
                ControlFlow::Continue(right) => next = right,
                ControlFlow::Break(whole) => return whole,
            }
        }
    }

    /// Applies the operators past the first `outer` that `operand` completes. One that lacks its right operand goes on
    /// with that.
    fn close_operators(&mut self, mut operand: ExprId, outer: usize) -> ControlFlow<ExprId, syntax::ExprId> {
        while let Some(open) = self.open_operators[outer..].last_mut()
            && let syntax::Expr { kind: syntax::ExprKind::Binary(op, _, right), span } = self.syntax.exprs[open.syntax]
        {
            let branches = matches!(op, BinaryOp::And | BinaryOp::Or);
            let Some(left) = open.left else {
                open.left = Some(operand);
                if branches {
                    self.enter_control(span);
                }
                return ControlFlow::Continue(right);
            };
            self.open_operators.pop();
            self.control_depth -= u32::from(branches);
            operand = self.binary(op, left, operand, span);
        }
        ControlFlow::Break(operand)
    }

    fn binary(&mut self, op: BinaryOp, left: ExprId, right: ExprId, span: Span) -> ExprId {
        let Some((left, right, ty)) = self.binary_operands(op, left, right, span) else {
            return self.wrong_operands(op.spelling(), &[left, right], span);
        };
        let kind = ExprKind::Binary(op, left, right);
        if let Type::Reference(_) = self.ty(right)
            && let Some(count) = self.fold_addresses(kind, ty, span)
        {
            return count;
        }
        self.node(kind, ty, span)
    }

    /// The operands as the operator takes them, and its result's type.
    fn binary_operands(
        &mut self,
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
        span: Span,
    ) -> Option<(ExprId, ExprId, Type)> {
        use BinaryOp::*;
        let (a, b) = (self.ty(left), self.ty(right));
        match (op, a, b) {
            // The commonest case, which needs none of the checks below.
            (Add | Subtract | Multiply | Divide, Type::FLOAT, Type::FLOAT) => return Some((left, right, a)),
            (Comma, ..) => return (self.is_copyable(a) && self.is_copyable(b)).then_some((left, right, b)),
            (And | Or | Xor, ..) => return (a == Type::BOOL && b == a).then_some((left, right, a)),
            (Add | Subtract, Type::Reference(_), _) | (Add, _, Type::Reference(_)) => {
                return self.reference_arithmetic(op, a, b, span).map(|ty| (left, right, ty));
            }
            _ => {}
        }
        self.require_arithmetic(a, span);
        self.require_arithmetic(b, span);
        if matches!(op, Equal | NotEqual) && a.scalar().is_none() {
            self.check_fixed_lengths(a, "compared", span);
            let incomparable = Contents::COOPERATIVE | Contents::SPIRV | Contents::REFERENCE;
            let is_value = self.is_copyable(a) && !a.is_void() && self.shader.types.block(a).is_none();
            let is_comparable = is_value && !self.holds(a, incomparable);
            return (a == b && is_comparable).then_some((left, right, Type::BOOL));
        }
        let is_cooperative = a.is_cooperative() || b.is_cooperative();
        let has_bits = !is_cooperative || a == b && matches!(a, Type::CooperativeVector(..));
        if op.is_shift() {
            let is_valid = a.scalar()?.is_integer()
                && b.scalar()?.is_integer()
                && (b.is_scalar() || b.with_scalar(a.scalar()?) == a);
            return (is_valid && has_bits).then(|| (left, self.widen(right, a), a));
        }
        let scalar = self.common_scalar(a.scalar()?, b.scalar()?, span).filter(|it| !it.is_encoded())?;
        let is_mixed = a.scalar() != b.scalar();
        let is_kept = |ty: Type| ty.is_scalar() || matches!(ty, Type::CooperativeVector(own, _) if own == scalar);
        if is_cooperative && is_mixed && !(is_kept(a) && is_kept(b)) {
            return None;
        }
        let a = a.with_scalar(scalar);
        let b = b.with_scalar(scalar);
        let ty = match op {
            Equal | NotEqual => (a == b && !is_cooperative).then_some(Type::BOOL)?,
            Less | Greater | LessOrEqual | GreaterOrEqual => {
                (a == b && a.is_scalar() && is_arithmetic(scalar)).then_some(Type::BOOL)?
            }
            Remainder if is_cooperative => return None,
            Remainder | BitAnd | BitOr | BitXor if !scalar.is_integer() || !has_bits => return None,
            Multiply
                if a == b
                    && matches!(a, Type::CooperativeMatrix(_, shape) if self.shader.types.cooperative[shape].usage.is_none()) =>
            {
                return None;
            }
            _ => arithmetic_type(op, a, b).filter(|_| is_arithmetic(scalar))?,
        };
        let (left, right) = if is_mixed { (self.cast(left, a), self.cast(right, b)) } else { (left, right) };
        if op == Multiply && scalar.is_float() {
            return Some((left, right, ty));
        }
        Some((self.widen(left, ty), self.widen(right, ty), ty))
    }

    /// Repeats a scalar to match `shape`, if that is a vector.
    fn widen(&mut self, expr: ExprId, shape: Type) -> ExprId {
        match self.ty(expr) {
            Type::Scalar(scalar) if matches!(shape, Type::Vector(..) | Type::CooperativeVector(..)) => {
                self.construct_node(shape.with_scalar(scalar), &[expr], self.span(expr))
            }
            _ => expr,
        }
    }

    #[cold]
    fn reference_arithmetic(&mut self, op: BinaryOp, a: Type, b: Type, span: Span) -> Option<Type> {
        let (block, result) = match (a, b) {
            (Type::Reference(block), Type::Reference(_)) if a == b && op == BinaryOp::Subtract => {
                (block, Type::Scalar(Scalar::I64))
            }
            (Type::Reference(block), Type::Scalar(count)) | (Type::Scalar(count), Type::Reference(block))
                if count.is_integer() =>
            {
                (block, Type::Reference(block))
            }
            _ => return None,
        };
        self.require(&with(&[Extension::EXT_buffer_reference2]), span, "arithmetic on a reference");
        (!self.holds(Type::Struct(block), Contents::UNSIZED)).then_some(result)
    }

    /// Whether a value of this type can be assigned, chosen or passed as a whole.
    pub(crate) fn is_copyable(&self, ty: Type) -> bool {
        !self.holds(ty, Contents::OPAQUE | Contents::UNSIZED) && !matches!(ty, Type::String | Type::Function(_))
    }

    pub(super) fn assign(&mut self, op: Option<BinaryOp>, target: ExprId, value: ExprId, span: Span) -> ExprId {
        if let Some(op) = op {
            self.check_readable_or_waive(target);
            return self.update(op, target, value, false, span);
        }
        let ty = self.ty(target);
        if !self.check_writable(target) {
            return self.poison(span);
        }
        if !self.is_copyable(ty) || self.shader.types.block(ty).is_some() {
            return self.wrong_operands("=", &[target, value], span);
        }
        if ty.scalar().is_none() {
            self.check_fixed_lengths(ty, "assigned", span);
            self.require_arithmetic(ty, span);
        }
        let value = self.coerce(value, ty, "the assignment");
        self.node(ExprKind::Assign(target, value), ty, span)
    }

    fn update(&mut self, op: BinaryOp, target: ExprId, value: ExprId, gives_old_value: bool, span: Span) -> ExprId {
        let ty = self.ty(target);
        match self.binary_operands(op, target, value, span) {
            Some((left, value, result)) if left == target && result == ty => {
                self.check_writable(target);
                self.node(ExprKind::Update { op, target, value, gives_old_value }, ty, span)
            }
            _ => self.wrong_operands(&format!("{}=", op.spelling()), &[target, value], span),
        }
    }

    #[inline(never)]
    pub(super) fn select(
        &mut self,
        condition: syntax::ExprId,
        accept: syntax::ExprId,
        reject: syntax::ExprId,
        span: &Span,
    ) -> ExprId {
        let condition = self.condition(condition);
        self.enter_control(*span);
        let choices = [self.value(accept), self.value(reject)];
        self.control_depth -= 1;
        self.choose(condition, choices, *span)
    }

    fn choose(&mut self, condition: ExprId, choices: [ExprId; 2], span: Span) -> ExprId {
        let [a, b] = choices.map(|choice| self.ty(choice));
        let common = [(a, b), (b, a)].into_iter().find(|&(from, to)| self.converts(from, to, span));
        let Some((_, ty)) = common.filter(|&(_, ty)| self.is_copyable(ty)) else {
            return self.wrong_operands("?:", &choices, span);
        };
        self.require_arithmetic(ty, span);
        let [accept, reject] = choices.map(|choice| self.cast(choice, ty));
        self.node(ExprKind::Select(condition, accept, reject), ty, span)
    }

    #[cold]
    fn wrong_operands(&mut self, operator: &str, operands: &[ExprId], span: Span) -> ExprId {
        if operands.iter().all(|&operand| !self.ty(operand).is_error()) {
            let types: Vec<_> = operands.iter().map(|&operand| self.show(self.ty(operand))).collect();
            let report =
                Report::invalid(codes::OPERANDS, span, format!("`{operator}` does not take {}", types.join(" and ")));
            let is_vector = operands.iter().all(|&operand| self.ty(operand).is_vector());
            self.report(match operator {
                "%" if self.ty(operands[0]).scalar().is_some_and(Scalar::is_float) => {
                    report.help("use `mod` for floats")
                }
                "<" | ">" | "<=" | ">=" if is_vector => report.help("`lessThan` and its like compare vectors"),
                "==" | "!=" if self.holds(self.ty(operands[0]), Contents::REFERENCE) => {
                    report.help("compare addresses, as in `uint64_t(a) == uint64_t(b)`")
                }
                "!" if is_vector => report.help("use `not` for vectors"),
                _ => report,
            });
        }
        self.poison(span)
    }
}
