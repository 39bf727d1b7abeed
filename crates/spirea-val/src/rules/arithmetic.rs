//! Arithmetic instructions.

use spirea_spirv::analysis::Form;
use spirea_spirv::grammar::Op;

use crate::rules::prelude::*;

const FLOAT_VECTOR: Pattern = FLOAT.any_vector();
const FLOAT_MATRIX: Pattern = FLOAT.only(Form::Matrix);

pub(super) const fn rule(op: Op) -> Option<Rule> {
    use Op::*;
    Some(match op {
        FNegate | FAdd | FSub | FDiv => |inst| uniform(inst, FLOAT.or_vector().or(Form::CooperativeMatrix)),
        FRem | FMod | FmaKHR => |inst| uniform(inst, FLOAT.or_vector()),
        UDiv => |inst| uniform(inst, UINT.or_vector().or(Form::CooperativeMatrix)),
        UMod => |inst| uniform(inst, UINT.or_vector()),
        SNegate | IAdd | ISub | SDiv => |inst| integer(inst, INT.or_vector().or(Form::CooperativeMatrix)),
        SRem | SMod => |inst| integer(inst, INT.or_vector()),
        FMul => |inst| uniform(inst, FLOAT.or_vector().or(Form::CooperativeMatrix)).and_then(|()| not_nv_matrix(inst)),
        IMul => |inst| integer(inst, INT.or_vector().or(Form::CooperativeMatrix)).and_then(|()| not_nv_matrix(inst)),
        IAddCarry | ISubBorrow | UMulExtended => |inst| two_halves(inst, UINT.or_vector()),
        SMulExtended => |inst| two_halves(inst, INT.or_vector()),
        VectorTimesScalar => |inst| scaled(inst.result_type().is(FLOAT_VECTOR)?),
        MatrixTimesScalar => {
            |inst| scaled(inst.result_type().is_any(&[FLOAT_MATRIX, NUMBER.only(Form::CooperativeMatrix)])?)
        }
        VectorTimesMatrix => |inst| {
            let result = inst.result_type().is(FLOAT_VECTOR)?;
            let matrix = inst.operand(1).is(FLOAT_MATRIX)?.same_scalar_as(result)?;
            inst.operand(0).is(FLOAT_VECTOR)?.same_scalar_as(result)?.same_count_as(matrix.element())?;
            one_for_each_column(result, matrix)
        },
        MatrixTimesVector => |inst| {
            let result = inst.result_type().is(FLOAT_VECTOR)?;
            let matrix = inst.operand(0).is(FLOAT_MATRIX)?;
            matrix.element().same_type_as(result)?;
            one_for_each_column(inst.operand(1).is(FLOAT_VECTOR)?.same_scalar_as(result)?, matrix)
        },
        MatrixTimesMatrix => |inst| {
            let result = inst.result_type().is(FLOAT_MATRIX)?;
            let left = inst.operand(0).is(FLOAT_MATRIX)?;
            left.element().same_type_as(result.element())?;
            let right = inst.operand(1).is(FLOAT_MATRIX)?.same_scalar_as(result)?;
            right.like(result, right.count() == result.count(), "as many columns as")?;
            one_for_each_column(right.element(), left)
        },
        OuterProduct => |inst| {
            let result = inst.result_type().is(FLOAT_MATRIX)?;
            inst.operand(0).same_type_as(result.element())?;
            one_for_each_column(inst.operand(1).is(FLOAT_VECTOR)?.same_scalar_as(result)?, result)
        },
        _ => return None,
    })
}

/// Every operand has the result's type.
#[inline]
fn uniform<'v>(inst: &'v Inst<'v>, pattern: Pattern) -> Result {
    let result = inst.result_type().is(pattern)?;
    inst.operands_unlike_result().try_for_each(|operand| equivalent(operand, result))
}

/// Types whose sizes are ids can be declared twice over, so for them the shape decides.
#[cold]
fn equivalent<'v>(operand: Subject<'v>, result: Subject<'v>) -> Result {
    if operand.op() == result.op() && matches!(result.op(), Op::TypeCooperativeMatrixKHR | Op::TypeVectorIdEXT) {
        return operand.same_scalar_as(result)?.same_shape_as(result).done();
    }
    operand.same_type_as(result).done()
}

/// Every operand has the result's type, but for signedness.
#[inline]
fn integer<'v>(inst: &'v Inst<'v>, pattern: Pattern) -> Result {
    let result = inst.result_type().is(pattern)?;
    inst.operands_unlike_result()
        .try_for_each(|operand| operand.is(pattern)?.same_shape_as(result)?.same_width_as(result).done())
}

/// Only the KHR kind of cooperative matrix multiplies element by element.
#[inline]
fn not_nv_matrix<'v>(inst: &'v Inst<'v>) -> Result {
    let result = inst.result_type();
    result.must(result.op() != Op::TypeCooperativeMatrixNV, "not be an NV cooperative matrix").done()
}

/// The result is a struct of a low and a high half.
fn two_halves<'v>(inst: &'v Inst<'v>, pattern: Pattern) -> Result {
    let result = inst.result_type().struct_of(2)?;
    let low = result.member(0).is(pattern)?;
    result.member(1).same_type_as(low)?;
    inst.operands_from(0).try_for_each(|operand| operand.same_type_as(low).done())
}

/// A value of the result's type, times one of its scalars.
#[inline]
fn scaled(result: Subject<'_>) -> Result {
    result.inst.operand(0).same_type_as(result)?;
    result.inst.operand(1).is(NUMBER)?.same_scalar_as(result).done()
}

#[inline]
pub(super) fn one_for_each_column<'v>(vector: Subject<'v>, matrix: Subject<'v>) -> Result {
    vector.like(matrix, vector.count() == matrix.count(), "a component for each column of").done()
}
