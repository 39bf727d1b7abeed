//! The precision of operations: that of their operands, and only if none has one, that of what consumes them.

use smallvec::SmallVec;

use super::Checker;
use crate::ids::ExprId;
use crate::operator::BinaryOp;
use crate::qualifiers::Precision;
use crate::tree::{Constness, ExprKind};
use crate::types::Type;

type Operands = SmallVec<[ExprId; 8]>;

impl Checker<'_> {
    /// The precision of a result, given the highest among its operands.
    #[inline(always)]
    pub(super) fn precision_of(&self, kind: ExprKind, ty: Type, highest: Precision) -> Precision {
        let shader = &self.shader;
        let precision = match kind {
            ExprKind::Member(base, index) if let Type::Struct(id) = shader[base].ty => {
                return shader.types[id].members[index as usize].qualifiers.precision;
            }
            ExprKind::Call(function, _) => return shader[function].precision,
            ExprKind::Index(first, _)
            | ExprKind::Assign(first, _)
            | ExprKind::Update { target: first, .. }
            | ExprKind::Binary(BinaryOp::ShiftLeft | BinaryOp::ShiftRight, first, _) => shader[first].precision,
            ExprKind::Binary(BinaryOp::Comma, _, last) => shader[last].precision,
            ExprKind::Builtin(overload, list) => self.built_in_precision(overload, &shader.arguments[list]),
            _ => highest,
        };
        if precision == Precision::None || self.has_precision(ty) { precision } else { Precision::None }
    }

    /// Passes the relaxed precision of an operation on to its operands that have none.
    #[cold]
    pub(super) fn relax_operands(&mut self, kind: ExprKind, precision: Precision) {
        for operand in self.operands_that_inherit(kind) {
            self.consume_at(operand, precision);
        }
    }

    /// Evaluates `expr` at `precision`, as far as it has none of its own. Without one it is evaluated in full.
    pub(super) fn consume_at(&mut self, expr: ExprId, precision: Precision) {
        if !precision.is_relaxed() {
            return;
        }
        let mut pending = Operands::from_slice(&[expr]);
        while let Some(id) = pending.pop() {
            let expr = self.shader[id];
            let lacks_precision = expr.precision == Precision::None && self.has_precision(expr.ty);
            if lacks_precision && expr.constness == Constness::Runtime {
                self.shader.exprs[id].precision = precision;
                pending.extend(self.operands_that_inherit(expr.kind));
            }
        }
    }

    fn operands_that_inherit(&self, kind: ExprKind) -> Operands {
        let mut operands = Operands::new();
        match kind {
            ExprKind::Index(only, _)
            | ExprKind::Binary(BinaryOp::ShiftLeft | BinaryOp::ShiftRight, only, _)
            | ExprKind::Binary(BinaryOp::Comma, _, only) => operands.push(only),
            ExprKind::Call(..) => {}
            ExprKind::Builtin(overload, _) if !overload.has_precision_of_arguments() => {}
            _ => self.shader.for_each_operand(kind, |operand| operands.push(operand)),
        }
        operands
    }
}
