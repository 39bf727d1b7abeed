//! Operators.

use super::{Checker, ensure};
use crate::operator::{Binary, Logical, Unary};
use crate::source::{Failed, Outcome, Report};
use crate::syntax::NodeId;
use crate::typed::{Op, Phase, Typed};
use crate::types::{Numeric, Scalar, Scalars, Type};
use crate::{codes, constant};

/// The overload of a binary operator: its operands, and its result.
type Overload = ([Numeric; 2], Numeric);

impl Checker<'_, '_> {
    pub(super) fn unary(&mut self, id: NodeId, op: Unary, operand: NodeId) -> Outcome<Typed> {
        let ty = self.value(operand)?;
        let scalars = match op {
            Unary::Negate => Scalars::SIGNED,
            Unary::Not => Scalars::BOOL,
            Unary::Complement => Scalars::INTEGER,
        };
        let is_valid = ty.numeric().is_some_and(|it| scalars.has(it.scalar) && !it.is_matrix());
        ensure!(self, is_valid, OPERANDS, self.span(id), "`{op}` does not take {}", self.show(ty));
        match self.numbers(operand) {
            Some(value) => self.folded(id, Ok(constant::unary(op, value)), value.ty),
            None => Ok(Typed::new(Op::Unary(op, operand), ty, self.nodes[operand].phase)),
        }
    }

    pub(super) fn binary(&mut self, id: NodeId, op: Binary, left: NodeId, right: NodeId) -> Outcome<Typed> {
        let phase = self.values(&[left, right])?;
        let found = match (self.nodes[left].ty, self.nodes[right].ty) {
            (Type::Numeric(left), Type::Numeric(right)) => overload(op, left, right, phase),
            _ => None,
        };
        let ([left_type, right_type], result) = found.ok_or_else(|| self.no_operator(id, op, left, right))?;
        self.convert(left, left_type.into())?;
        self.convert(right, right_type.into())?;
        if let Some(known) = self.numbers(right) {
            let checked = constant::check_right_operand(op, left_type.scalar, known);
            if let Some(left) = self.numbers(left) {
                return self.folded(id, checked.and_then(|()| constant::binary(op, left, known, result)), result);
            }
            self.evaluated(id, checked)?;
        }
        Ok(Typed::new(Op::Binary(op, left, right), result, phase))
    }

    #[cold]
    fn no_operator(&mut self, id: NodeId, op: Binary, left: NodeId, right: NodeId) -> Failed {
        let (left, right) = (self.nodes[left].ty, self.nodes[right].ty);
        let message = format!("`{op}` does not take {} and {}", self.show(left), self.show(right));
        let report = Report::invalid(codes::OPERANDS, self.span(id), message);
        self.reports.add(match (left.numeric(), right.numeric()) {
            (Some(left), Some(right)) => {
                let scalar = if op.is_shift() { Scalar::U32 } else { left.scalar.concrete() };
                let converted = right.of(scalar);
                match overload(op, left, converted, Phase::Runtime) {
                    Some(_) if !left.scalar.is_abstract() => {
                        report.help(format!("convert the right side with `{converted}(…)`"))
                    }
                    _ => report,
                }
            }
            _ => report,
        })
    }

    /// What stands between the operands of `&&` or `||`.
    pub(super) fn branch(&mut self, op: Logical, left: NodeId, end: NodeId) -> Outcome<Typed> {
        self.expect(left, Type::BOOL, format_args!("an operand of `{op}`"))?;
        let action = match self.constant_integer(left) {
            Some(value) if (value != 0) == op.decisive() => {
                self.skipped += 1;
                Op::Skip(end)
            }
            Some(_) => Op::Nothing,
            None => Op::Branch(op, left),
        };
        Ok(Typed::new(action, Type::Void, self.nodes[left].phase))
    }

    pub(super) fn logical(&mut self, op: Logical, branch: NodeId, right: NodeId) -> Outcome<Typed> {
        let Typed { op: action, phase, .. } = self.nodes[branch];
        if let Op::Skip(_) = action {
            self.skipped -= 1;
            while let Some(last) = self.unevaluated.last_entry().filter(|it| *it.key() > branch) {
                last.remove();
            }
        }
        self.expect(right, Type::BOOL, format_args!("an operand of `{op}`"))?;
        let phase = phase.max(self.nodes[right].phase);
        match action {
            Op::Error => Err(Failed),
            Op::Skip(_) => self.folded(right, Ok([spirea_number::Number::from_bool(op.decisive())]), Numeric::BOOL),
            Op::Nothing => Ok(self.same_value(right)),
            _ => Ok(Typed::new(Op::Logical { branch, right }, Type::BOOL, phase)),
        }
    }

    /// A node with the value of another.
    pub(super) fn same_value(&self, id: NodeId) -> Typed {
        let Typed { op, ty, phase, .. } = self.nodes[id];
        Typed::new(if let Op::Const(_) = op { op } else { Op::Same(id) }, ty, phase)
    }
}

#[inline]
fn overload(op: Binary, left: Numeric, right: Numeric, phase: Phase) -> Option<Overload> {
    let available = if phase == Phase::Const { Scalars::ANY } else { Scalars::CONCRETE };
    let candidates = left.scalar.conversions().and(available);
    if op.is_shift() {
        let left = left.of(candidates.and(Scalars::INTEGER).best()?);
        let count = left.of(Scalar::U32);
        let is_count = right.scalar.conversions().has(Scalar::U32) && right.of(Scalar::U32) == count;
        return is_count.then_some(([left, count], left));
    }
    let scalars = match op {
        Binary::Equal | Binary::NotEqual => Scalars::ANY,
        Binary::And | Binary::Or => Scalars::INTEGER.with(Scalar::Bool),
        Binary::Xor => Scalars::INTEGER,
        _ => Scalars::NUMBER,
    };
    let scalar = candidates.and(right.scalar.conversions()).and(scalars).best()?;
    let (left, right) = (left.of(scalar), right.of(scalar));
    let result = if left.is_matrix() || right.is_matrix() {
        matrix_result(op, left, right)?
    } else if op.is_comparison() {
        (left == right).then_some(left.of(Scalar::Bool))?
    } else if left == right || right.is_scalar() && op <= Binary::Remainder {
        left
    } else {
        (left.is_scalar() && op <= Binary::Remainder).then_some(right)?
    };
    Some(([left, right], result))
}

fn matrix_result(op: Binary, left: Numeric, right: Numeric) -> Option<Numeric> {
    match op {
        Binary::Add | Binary::Subtract => (left == right).then_some(left),
        Binary::Multiply if left.is_scalar() => Some(right),
        Binary::Multiply if right.is_scalar() => Some(left),
        Binary::Multiply if left.is_vector() => (left.rows == right.rows).then_some(left.scalar.times(right.columns)),
        Binary::Multiply => (left.columns == right.rows).then_some(Numeric { columns: right.columns, ..left }),
        _ => None,
    }
}
