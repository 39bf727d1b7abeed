//! Operators and conversions, with the results that WGSL defines where SPIR-V has none.

use smallvec::SmallVec;
use spirea_spirv::Id;
use spirea_spirv::grammar::{GlslOp, Op};

use super::Emitter;
use super::code::Code;
use super::expr::Value;
use crate::operator::{Binary, Unary};
use crate::syntax::NodeId;
use crate::types::{Numeric, Scalar};

/// The instruction for operands of this type.
fn opcode(op: Binary, scalar: Scalar) -> Op {
    use Op::*;
    let [signed, unsigned, float, boolean] = match op {
        Binary::Add => [IAdd, IAdd, FAdd, Nop],
        Binary::Subtract => [ISub, ISub, FSub, Nop],
        Binary::Multiply => [IMul, IMul, FMul, Nop],
        Binary::Divide => [SDiv, UDiv, FDiv, Nop],
        Binary::Remainder => [SRem, UMod, FRem, Nop],
        Binary::And => [BitwiseAnd, BitwiseAnd, Nop, LogicalAnd],
        Binary::Or => [BitwiseOr, BitwiseOr, Nop, LogicalOr],
        Binary::Xor => [BitwiseXor, BitwiseXor, Nop, Nop],
        Binary::ShiftLeft => [ShiftLeftLogical, ShiftLeftLogical, Nop, Nop],
        Binary::ShiftRight => [ShiftRightArithmetic, ShiftRightLogical, Nop, Nop],
        Binary::Equal => [IEqual, IEqual, FOrdEqual, LogicalEqual],
        Binary::NotEqual => [INotEqual, INotEqual, FUnordNotEqual, LogicalNotEqual],
        Binary::Less => [SLessThan, ULessThan, FOrdLessThan, Nop],
        Binary::LessEqual => [SLessThanEqual, ULessThanEqual, FOrdLessThanEqual, Nop],
        Binary::Greater => [SGreaterThan, UGreaterThan, FOrdGreaterThan, Nop],
        Binary::GreaterEqual => [SGreaterThanEqual, UGreaterThanEqual, FOrdGreaterThanEqual, Nop],
    };
    match scalar {
        Scalar::I32 => signed,
        Scalar::U32 => unsigned,
        Scalar::Bool => boolean,
        _ => float,
    }
}

impl Code<'_, '_> {
    /// The one instruction of an operator, for operands of type `ty`.
    #[inline]
    pub(super) fn operate(&mut self, op: Binary, ty: Numeric, left: Id, right: Id) -> Id {
        let result = if op.is_comparison() { ty.of(Scalar::Bool) } else { ty };
        self.compute(opcode(op, ty.scalar), result, &[left, right])
    }

    /// The same, with `right` in each component of the right operand.
    pub(super) fn operate_by(&mut self, op: Binary, ty: Numeric, left: Id, right: impl Into<f64>) -> Id {
        let right = self.filled(ty, right);
        self.operate(op, ty, left, right)
    }

    pub(super) fn select(&mut self, ty: Numeric, condition: Id, accept: Id, reject: Id) -> Id {
        self.compute(Op::Select, ty, &[condition, accept, reject])
    }

    /// The same bits, as another type.
    pub(super) fn cast(&mut self, value: Id, from: Numeric, to: Numeric) -> Id {
        if from == to {
            value
        } else if self.is_specializing {
            self.operate_by(Binary::Add, to, value, 0)
        } else {
            self.compute(Op::Bitcast, to, &[value])
        }
    }

    pub(super) fn convert(&mut self, value: Value, from: Numeric, to: Numeric) -> Value {
        let id = value.id;
        let op = match (from.scalar, to.scalar) {
            _ if to.is_matrix() => {
                let convert = |code: &mut Self, [column]: [Id; 1]| code.compute(Op::FConvert, to.column(), &[column]);
                return self.by_columns(from, to, [id], convert).into();
            }
            (_, Scalar::Bool) => return self.operate_by(Binary::NotEqual, from, id, 0).into(),
            (Scalar::Bool, _) => {
                let [one, zero] = [1, 0].map(|it| self.filled(to, it));
                return Value { id: self.select(to, id, one, zero), most: 1 };
            }
            (Scalar::I32 | Scalar::U32, Scalar::I32 | Scalar::U32) => {
                return Value { id: self.cast(id, from, to), ..value };
            }
            (Scalar::I32, _) => Op::ConvertSToF,
            (Scalar::U32, _) => Op::ConvertUToF,
            (_, Scalar::I32 | Scalar::U32) => {
                let [least, greatest] =
                    <[f64; 2]>::from(from.scalar.convertible_range(to.scalar)).map(|it| self.filled(from, it));
                let clamped = self.glsl(GlslOp::FClamp, from, &[id, least, greatest]);
                return self
                    .compute(if to.scalar == Scalar::I32 { Op::ConvertFToS } else { Op::ConvertFToU }, to, &[clamped])
                    .into();
            }
            _ => Op::FConvert,
        };
        self.compute(op, to, &[id]).into()
    }

    /// A matrix of type `to`, each of whose columns is made of those of some matrices of type `from`.
    fn by_columns<const N: usize>(
        &mut self,
        from: Numeric,
        to: Numeric,
        matrices: [Id; N],
        make: impl Fn(&mut Self, [Id; N]) -> Id,
    ) -> Id {
        let column = |index| {
            let parts = matrices.map(|it| self.extract(from.column(), it, index));
            make(self, parts)
        };
        let columns: SmallVec<[Id; 4]> = (0..to.columns.into()).map(column).collect();
        self.compute(Op::CompositeConstruct, to, &columns)
    }
}

impl Emitter<'_, '_> {
    pub(super) fn unary(&mut self, op: Unary, operand: NodeId, ty: Numeric) -> Id {
        let op = match op {
            Unary::Negate if ty.scalar.is_float() => Op::FNegate,
            Unary::Negate => Op::SNegate,
            Unary::Not => Op::LogicalNot,
            Unary::Complement => Op::Not,
        };
        let operand = self.id(operand);
        self.code.compute(op, ty, &[operand])
    }

    /// The value of a node, in each component of `ty` if it is a scalar.
    #[inline]
    pub(super) fn widened(&mut self, node: NodeId, ty: Numeric) -> Value {
        let value = self.value(node);
        if ty.is_scalar() || !self.numeric_of(node).is_scalar() {
            return value;
        }
        let id = match self.module.numbers(node) {
            Some(constant) => self.code.repeated(ty, constant.numbers[0]),
            None => self.code.splat(ty, value.id),
        };
        Value { id, ..value }
    }

    pub(super) fn binary(&mut self, op: Binary, left_node: NodeId, right_node: NodeId, result: Numeric) -> Value {
        let (left_type, right_type) = (self.numeric_of(left_node), self.numeric_of(right_node));
        let ty = result.of(left_type.scalar);
        if left_type.is_matrix() || op == Binary::Multiply && ty.scalar.is_float() && left_type != right_type {
            return self.linear_algebra(op, left_node, right_node, result).into();
        }
        let (left, right) = (self.widened(left_node, ty), self.widened(right_node, ty));
        if !ty.scalar.is_integer() {
            return self.code.operate(op, ty, left.id, right.id).into();
        }
        let id = match op {
            Binary::Divide | Binary::Remainder => self.division(op, ty, left, right, right_node),
            Binary::ShiftLeft | Binary::ShiftRight if !right.is_below(32) => {
                let count = self.code.operate_by(Binary::And, right_type, right.id, 31);
                self.code.operate(op, ty, left.id, count)
            }
            _ => self.code.operate(op, ty, left.id, right.id),
        };
        let least = self.module.numbers(right_node).and_then(|it| it.numbers.iter().map(|it| it.bits() as u32).min());
        let are_natural = left.is_natural(ty.scalar) && right.is_natural(ty.scalar);
        let most = match op {
            Binary::Add => left.most.saturating_add(right.most),
            Binary::Multiply => left.most.saturating_mul(right.most),
            Binary::And => left.most.min(right.most),
            Binary::Divide if are_natural => left.most / least.unwrap_or(1).max(1),
            Binary::Remainder if are_natural => left.most.min(right.most.saturating_sub(1)),
            Binary::ShiftRight if left.is_natural(ty.scalar) => left.most >> least.unwrap_or(0),
            _ => u32::MAX,
        };
        Value { id, most }
    }

    /// A divisor of 0, or one of -1 for the least number, counts as 1.
    fn division(&mut self, op: Binary, ty: Numeric, left: Value, right: Value, right_node: NodeId) -> Id {
        let (code, bools) = (&mut self.code, ty.of(Scalar::Bool));
        let constant = self.module.numbers(right_node);
        let may_be_minus_one =
            constant.map_or(!right.is_natural(ty.scalar), |it| it.numbers.iter().any(|it| it.to_i128() == -1));
        let mut is_undefined = constant.is_none().then(|| code.operate_by(Binary::Equal, ty, right.id, 0));
        if may_be_minus_one && !left.is_natural(ty.scalar) {
            let is_least = code.operate_by(Binary::Equal, ty, left.id, i32::MIN);
            let is_minus_one = code.operate_by(Binary::Equal, ty, right.id, -1);
            let overflows = code.operate(Binary::And, bools, is_least, is_minus_one);
            is_undefined =
                Some(is_undefined.map_or(overflows, |is_zero| code.operate(Binary::Or, bools, is_zero, overflows)));
        }
        let divisor = is_undefined.map_or(right.id, |condition| {
            let one = code.filled(ty, 1);
            code.select(ty, condition, one, right.id)
        });
        if op == Binary::Divide || left.is_natural(ty.scalar) && right.is_natural(ty.scalar) {
            return code.operate(op, ty, left.id, divisor);
        }
        // Vulkan leaves the remainder of a negative number undefined.
        let quotient = code.operate(Binary::Divide, ty, left.id, divisor);
        let product = code.operate(Binary::Multiply, ty, quotient, divisor);
        code.operate(Binary::Subtract, ty, left.id, product)
    }

    /// An operation on a matrix, or the scaling of a vector of floats.
    fn linear_algebra(&mut self, op: Binary, left: NodeId, right: NodeId, result: Numeric) -> Id {
        let (left_type, right_type) = (self.numeric_of(left), self.numeric_of(right));
        let (left, right) = (self.id(left), self.id(right));
        if op != Binary::Multiply {
            return self
                .code
                .by_columns(result, result, [left, right], |code, [a, b]| code.operate(op, result.column(), a, b));
        }
        let scaling = if result.is_matrix() { Op::MatrixTimesScalar } else { Op::VectorTimesScalar };
        let (op, operands) = match () {
            () if left_type.is_scalar() => (scaling, [right, left]),
            () if right_type.is_scalar() => (scaling, [left, right]),
            () if left_type.is_vector() => (Op::VectorTimesMatrix, [left, right]),
            () if right_type.is_vector() => (Op::MatrixTimesVector, [left, right]),
            () => (Op::MatrixTimesMatrix, [left, right]),
        };
        self.code.compute(op, result, &operands)
    }
}
