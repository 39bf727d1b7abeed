//! Operators.

use smallvec::SmallVec;
use spirea_spirv::grammar::{Decoration, Op};
use spirea_spirv::{Id, words};

use super::Emitter;
use crate::operator::{BinaryOp, UnaryOp};
use crate::types::{Family, Scalar, StructId, Type};

/// The instruction for operands of a family.
fn opcode(op: BinaryOp, family: Family) -> Op {
    use Op::*;
    let [signed, unsigned, float, bool] = match op {
        BinaryOp::Add => [IAdd, IAdd, FAdd, Nop],
        BinaryOp::Subtract => [ISub, ISub, FSub, Nop],
        BinaryOp::Multiply => [IMul, IMul, FMul, Nop],
        BinaryOp::Divide => [SDiv, UDiv, FDiv, Nop],
        BinaryOp::Remainder => [SMod, UMod, FMod, Nop],
        BinaryOp::ShiftLeft => [ShiftLeftLogical; 4],
        BinaryOp::ShiftRight => [ShiftRightArithmetic, ShiftRightLogical, Nop, Nop],
        BinaryOp::BitAnd | BinaryOp::And => [BitwiseAnd, BitwiseAnd, Nop, LogicalAnd],
        BinaryOp::BitXor | BinaryOp::Xor => [BitwiseXor, BitwiseXor, Nop, LogicalNotEqual],
        BinaryOp::BitOr | BinaryOp::Or => [BitwiseOr, BitwiseOr, Nop, LogicalOr],
        BinaryOp::Less => [SLessThan, ULessThan, FOrdLessThan, Nop],
        BinaryOp::Greater => [SGreaterThan, UGreaterThan, FOrdGreaterThan, Nop],
        BinaryOp::LessOrEqual => [SLessThanEqual, ULessThanEqual, FOrdLessThanEqual, Nop],
        BinaryOp::GreaterOrEqual => [SGreaterThanEqual, UGreaterThanEqual, FOrdGreaterThanEqual, Nop],
        BinaryOp::Equal => [IEqual, IEqual, FOrdEqual, LogicalEqual],
        BinaryOp::NotEqual => [INotEqual, INotEqual, FUnordNotEqual, LogicalNotEqual],
        BinaryOp::Comma => [Nop; 4],
    };
    match family {
        Family::Signed => signed,
        Family::Unsigned => unsigned,
        Family::Float | Family::Encoded(_) => float,
        Family::Bool => bool,
    }
}

impl Emitter<'_> {
    pub(super) fn unary(&mut self, op: UnaryOp, operand: Id, ty: Type) -> Id {
        match op {
            UnaryOp::Plus => operand,
            UnaryOp::Not => self.op(Op::LogicalNot, ty, &[operand]),
            UnaryOp::Complement => self.op(Op::Not, ty, &[operand]),
            UnaryOp::Negate if ty.is_matrix() => self.map_columns(ty, |it, column, index| {
                let operand = it.op(Op::CompositeExtract, column, words![operand, index]);
                it.arithmetic(Op::FNegate, column, &[operand])
            }),
            UnaryOp::Negate if ty.scalar().is_some_and(Scalar::is_float) => {
                self.arithmetic(Op::FNegate, ty, &[operand])
            }
            UnaryOp::Negate => self.op(Op::SNegate, ty, &[operand]),
        }
    }

    /// Applies an operator to operands that have been evaluated.
    pub(super) fn binary(&mut self, op: BinaryOp, ty: Type, left: (Id, Type), right: (Id, Type)) -> Id {
        use Type::{CooperativeMatrix, CooperativeVector, Matrix, Reference, Scalar as One, Vector};
        let scalar = left.1.scalar().unwrap_or(Scalar::U64);
        let product = match (op, left.1, right.1) {
            (BinaryOp::Comma, ..) => return right.0,
            (BinaryOp::Equal | BinaryOp::NotEqual, ..) => return self.compare(op, left.0, right.0, left.1),
            (_, Reference(block), _) | (_, _, Reference(block)) => {
                return self.address_arithmetic(op, block, ty, [left, right]);
            }
            (BinaryOp::Multiply, Matrix { .. }, Matrix { .. }) => Op::MatrixTimesMatrix,
            (BinaryOp::Multiply, Matrix { .. }, Vector(..)) => Op::MatrixTimesVector,
            (BinaryOp::Multiply, Vector(..), Matrix { .. }) => Op::VectorTimesMatrix,
            (BinaryOp::Multiply, Matrix { .. } | CooperativeMatrix(..), One(_)) => Op::MatrixTimesScalar,
            (BinaryOp::Multiply, Vector(..) | CooperativeVector(..), One(_)) => Op::VectorTimesScalar,
            (
                BinaryOp::Multiply,
                One(_),
                Vector(..) | Matrix { .. } | CooperativeMatrix(..) | CooperativeVector(..),
            ) => {
                return self.binary(op, ty, right, left);
            }
            _ if ty.is_matrix() => return self.columnwise(op, ty, [left, right]),
            _ => return self.componentwise(op, scalar, ty, left.0, right.0),
        };
        self.arithmetic(product, ty, &[left.0, right.0])
    }

    /// Applies an operator to two scalars or vectors of one shape, whose components are `scalar`.
    pub(crate) fn componentwise(&mut self, op: BinaryOp, scalar: Scalar, ty: Type, left: Id, right: Id) -> Id {
        self.compute_with(Type::Scalar(scalar));
        self.arithmetic(opcode(op, scalar.family()), ty, &[left, right])
    }

    /// Applies an operator component by component to matrices, or to a matrix and a scalar.
    pub(crate) fn columnwise(&mut self, op: BinaryOp, ty: Type, operands: [(Id, Type); 2]) -> Id {
        let column = self.shader.types.part(ty, 0);
        let operands = operands.map(|(id, ty)| (if ty.is_matrix() { id } else { self.splat(id, column) }, ty));
        self.map_columns(ty, |it, column, index| {
            let columns =
                operands.map(
                    |(id, ty)| if ty.is_matrix() { it.op(Op::CompositeExtract, column, words![id, index]) } else { id },
                );
            it.arithmetic(opcode(op, Family::Float), column, &columns)
        })
    }

    /// The matrix of the columns that `make` gives from their type and index.
    pub(super) fn map_columns(&mut self, ty: Type, mut make: impl FnMut(&mut Self, Type, u32) -> Id) -> Id {
        let Type::Matrix { scalar, columns, rows } = ty else { return Id::NONE };
        let column = Type::vector(scalar, rows.into());
        let columns: SmallVec<[Id; 4]> = (0..columns.into()).map(|index| make(self, column, index)).collect();
        self.op(Op::CompositeConstruct, ty, &columns)
    }

    /// Like [`Self::op`], for arithmetic that `precise` keeps from being contracted.
    pub(crate) fn arithmetic(&mut self, op: Op, ty: Type, operands: &[Id]) -> Id {
        let result = self.op(op, ty, operands);
        self.keep_precise(result, ty);
        result
    }

    pub(crate) fn keep_precise(&mut self, result: Id, ty: Type) {
        if self.is_precise && ty.scalar().is_some_and(Scalar::is_float) {
            self.module.decorate(result, Decoration::NoContraction, &[]);
        }
    }

    /// Moves a reference by a number of blocks, or counts the blocks between two.
    #[cold]
    fn address_arithmetic(&mut self, op: BinaryOp, block: StructId, ty: Type, operands: [(Id, Type); 2]) -> Id {
        let long = Type::Scalar(Scalar::I64);
        let size = self.filled(long, self.shader.types.referent_size(block).unwrap_or(1));
        let [left, right] = operands.map(|(id, ty)| {
            let bytes = self.convert(id, ty, long);
            if ty.is_scalar() { self.op(Op::IMul, long, &[bytes, size]) } else { bytes }
        });
        let bytes = self.componentwise(op, Scalar::I64, long, left, right);
        if ty.is_scalar() { self.op(Op::SDiv, long, &[bytes, size]) } else { self.convert(bytes, long, ty) }
    }
}
