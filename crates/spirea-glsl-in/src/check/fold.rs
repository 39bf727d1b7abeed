//! Computes the values of constant expressions.

use smallvec::{SmallVec, smallvec};
use spirea_arena::List;
use spirea_number::{Binary, Comparison, Unary};

use super::Checker;
use super::builtins::fold_call;
use crate::codes;
use crate::ids::ExprId;
use crate::operator::{BinaryOp, UnaryOp};
use crate::source::{Report, Span};
use crate::tree::{Expr, ExprKind, Number};
use crate::types::{Contents, Scalar, Type};

/// The scalars of a folded value.
pub(super) type Folded = SmallVec<[Number; 16]>;

/// The most scalars in the constants of one shader, and in all the values that folding them takes.
const MAX_SCALARS: usize = 1 << 22;

impl Checker<'_> {
    /// The value of an expression whose operands all have one.
    pub(super) fn fold(&mut self, kind: ExprKind, ty: Type, span: Span) -> Option<List<Number>> {
        let mut is_known =
            !self.holds(ty, Contents::SPECIALIZED | Contents::COOPERATIVE | Contents::REFERENCE | Contents::OPAQUE);
        let mut steps = 0_usize;
        self.shader.for_each_operand(kind, |operand| {
            let operand = &self.shader[operand];
            is_known &= !operand.value.is_empty();
            steps = steps.saturating_add(operand.value.len());
        });
        let is_slice = matches!(kind, ExprKind::Member(..) | ExprKind::Index(..) | ExprKind::Select(..));
        if !is_known || !is_slice && !self.can_afford(kind, ty, steps, span) {
            return None;
        }
        let shader = &self.shader;
        let types = &self.shader.types;
        let size = |ty| types.summary(ty).scalars as usize;
        let scalars = match kind {
            ExprKind::Member(base, index) if let Type::Struct(id) = shader[base].ty => {
                return Some(shader[base].value.slice(types.scalars_before(id, index) as usize, size(ty)));
            }
            ExprKind::Index(base, index) => {
                let index = usize::try_from(self.scalars(index)[0].int()).ok()?;
                return (index < shader[base].value.len() / size(ty))
                    .then(|| shader[base].value.slice(index * size(ty), size(ty)));
            }
            ExprKind::Select(condition, accept, reject) => {
                return Some(shader[if self.scalars(condition)[0].bool() { accept } else { reject }].value);
            }
            ExprKind::Swizzle(base, swizzle) => {
                swizzle.as_slice().iter().map(|&it| self.scalars(base)[usize::from(it)]).collect()
            }
            ExprKind::Unary(op, operand) => {
                let scalar = ty.scalar()?;
                self.scalars(operand).iter().map(|&it| unary(op, scalar, it)).collect()
            }
            ExprKind::Convert(operand) => self.converted(operand, ty.scalar()?).collect(),
            ExprKind::Binary(op, left, right) if op != BinaryOp::Comma => self.fold_binary(op, left, right)?,
            ExprKind::Construct(arguments) => self.fold_constructor(ty, &shader.arguments[arguments]),
            ExprKind::Builtin(overload, arguments) if !arguments.is_empty() => {
                fold_call(shader, overload, &shader.arguments[arguments], ty)?
            }
            _ => return None,
        };
        (scalars.len() == size(ty)).then(|| self.shader.numbers.extend_from_slice(&scalars))
    }

    /// Warns of a float that folding has made NaN or infinite.
    pub(super) fn check_finite(&mut self, folded: &Expr) {
        let shader = &self.shader;
        let is_float = |expr: &Expr| expr.ty.scalar().is_some_and(Scalar::is_float);
        let first_not_finite = |expr: &Expr| {
            let floats = if is_float(expr) { &shader.numbers[expr.value] } else { &[] };
            floats.iter().map(|it| it.float()).find(|it| !it.is_finite())
        };
        let computes = match folded.kind {
            ExprKind::Binary(..) | ExprKind::Convert(_) | ExprKind::Construct(_) => true,
            // A function that makes a float of an integer spells out its bits.
            ExprKind::Builtin(_, arguments) => is_float(&shader[shader.arguments[arguments][0]]),
            _ => false,
        };
        let Some(value) = computes.then(|| first_not_finite(folded)).flatten() else { return };
        let mut has_finite_operands = true;
        shader.for_each_operand(folded.kind, |it| has_finite_operands &= first_not_finite(&shader[it]).is_none());
        if has_finite_operands {
            let result = if value.is_nan() { "NaN" } else { "infinite" };
            let message =
                format!("this constant is {result} as {}, though its operands are finite", self.show(folded.ty));
            self.report(Report::warning(codes::NOT_FINITE, folded.span, message));
        }
    }

    /// Whether there is room for a new constant, and time to read so many scalars for it.
    fn can_afford(&mut self, kind: ExprKind, ty: Type, read: usize, span: Span) -> bool {
        let types = &self.shader.types;
        let depth = if let ExprKind::Binary(_, left, _) = kind { types.summary(self.ty(left)).depth } else { 0 };
        if types.summary(ty).scalars as usize > MAX_SCALARS.saturating_sub(self.shader.numbers.len()) {
            self.context
                .give_up(span, format_args!("the constants of this shader have more than {MAX_SCALARS} scalars"));
        }
        self.context.spend(read.saturating_mul(depth as usize + 1), span)
    }

    fn scalars(&self, expr: ExprId) -> &[Number] {
        &self.shader.numbers[self.shader[expr].value]
    }

    fn converted(&self, expr: ExprId, to: Scalar) -> impl Iterator<Item = Number> {
        let from = self.ty(expr).scalar().unwrap_or(to);
        self.scalars(expr).iter().map(move |it| it.convert(from, to))
    }

    fn fold_binary(&self, op: BinaryOp, left: ExprId, right: ExprId) -> Option<Folded> {
        let (a, b) = (self.scalars(left), self.scalars(right));
        if let BinaryOp::Equal | BinaryOp::NotEqual = op {
            return Some(smallvec![Number::from_bool(self.are_equal(self.ty(left), a, b) == (op == BinaryOp::Equal))]);
        }
        let scalar = self.ty(left).scalar()?;
        let shared = match (op, self.ty(left), self.ty(right)) {
            (BinaryOp::Multiply, Type::Matrix { columns, .. }, Type::Matrix { .. } | Type::Vector(..)) => {
                usize::from(columns)
            }
            (BinaryOp::Multiply, Type::Vector(..), Type::Matrix { .. }) => a.len(),
            _ => {
                // A scalar stands for every component.
                let component = |at: usize| binary(op, scalar, a[at % a.len()], b[at % b.len()]);
                return Some((0..a.len().max(b.len())).map(component).collect());
            }
        };
        let rows = a.len() / shared;
        let dot =
            |column: &[Number], row: usize| (0..shared).map(|it| a[it * rows + row].float() * column[it].float()).sum();
        Some(
            b.chunks(shared)
                .flat_map(|column| (0..rows).map(move |row| Number::from_float(dot(column, row), scalar)))
                .collect(),
        )
    }

    fn are_equal(&self, ty: Type, mut a: &[Number], mut b: &[Number]) -> bool {
        let types = &self.shader.types;
        if let Some(scalar) = ty.scalar() {
            return a.iter().zip(b).all(|(&a, &b)| a.typed(scalar).compare(Comparison::Equal, b.typed(scalar)));
        }
        (0..types.length(ty).map_or(0, |length| types.default_size(length))).all(|index| {
            let part = types.part(ty, index);
            let size = ..types.summary(part).scalars as usize;
            a.split_off(size).zip(b.split_off(size)).is_some_and(|(a, b)| self.are_equal(part, a, b))
        })
    }

    fn fold_constructor(&self, ty: Type, arguments: &[ExprId]) -> Folded {
        let (Some(scalar), Some(count)) = (ty.scalar(), ty.components()) else {
            return arguments.iter().flat_map(|&argument| self.scalars(argument)).copied().collect();
        };
        let given: Folded = arguments.iter().flat_map(|&it| self.converted(it, scalar)).collect();
        let whole = |value: bool| Number::from_bool(value).convert(Scalar::Bool, scalar);
        let only = (arguments.len() == 1).then(|| self.ty(arguments[0]));
        let at = |index: usize| match (ty, only) {
            (Type::Matrix { rows, .. }, Some(source @ (Type::Scalar(_) | Type::Matrix { .. }))) => {
                let column = index / usize::from(rows);
                let row = index % usize::from(rows);
                match source {
                    Type::Matrix { columns, rows, .. } if column < columns.into() && row < rows.into() => {
                        given[column * usize::from(rows) + row]
                    }
                    Type::Scalar(_) if column == row => given[0],
                    _ => whole(column == row),
                }
            }
            _ => given[index % given.len()],
        };
        (0..count as usize).map(at).collect()
    }
}

fn unary(op: UnaryOp, scalar: Scalar, value: Number) -> Number {
    let compute = |op| Number::from_typed(value.typed(scalar).unary(op).value, scalar);
    match op {
        UnaryOp::Plus => value,
        UnaryOp::Not | UnaryOp::Complement => compute(Unary::Not),
        UnaryOp::Negate => compute(Unary::Negate),
    }
}

/// Where GLSL leaves the result undefined, division gives the type's extreme and a shift wraps its count.
fn binary(op: BinaryOp, scalar: Scalar, a: Number, b: Number) -> Number {
    let left = a.typed(scalar);
    let right = b.typed(scalar);
    let compare = |op| Number::from_bool(left.compare(op, right));
    let compute = |op, right| Number::from_typed(left.binary(op, right).value, scalar);
    let count = || Number::from_int(b.int().rem_euclid(scalar.bits().into()), scalar).typed(scalar);
    match op {
        BinaryOp::Less => compare(Comparison::Less),
        BinaryOp::Greater => compare(Comparison::Greater),
        BinaryOp::LessOrEqual => compare(Comparison::LessEqual),
        BinaryOp::GreaterOrEqual => compare(Comparison::GreaterEqual),
        BinaryOp::Add => compute(Binary::Add, right),
        BinaryOp::Subtract => compute(Binary::Subtract, right),
        BinaryOp::Multiply => compute(Binary::Multiply, right),
        BinaryOp::Divide => compute(Binary::Divide, right),
        // As `OpSMod` does, this takes the sign of the divisor.
        BinaryOp::Remainder => compute(Binary::Modulo, right),
        BinaryOp::ShiftLeft => compute(Binary::ShiftLeft, count()),
        BinaryOp::ShiftRight => compute(Binary::ShiftRight, count()),
        BinaryOp::BitAnd | BinaryOp::And => compute(Binary::And, right),
        BinaryOp::BitOr | BinaryOp::Or => compute(Binary::Or, right),
        _ => compute(Binary::Xor, right),
    }
}
