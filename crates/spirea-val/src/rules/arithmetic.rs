//! Arithmetic instructions.

use crate::vocabulary::prelude::*;

pub(super) const fn rule(op: Op) -> Option<Rule> {
    use Op::*;
    Some(match op {
        FNegate | FAdd | FSub | FMul | FDiv => |inst| uniform(inst, FLOAT.or_vector().or(Form::CooperativeMatrix)),
        FRem | FMod | FmaKHR => |inst| uniform(inst, FLOAT.or_vector()),
        UDiv => |inst| uniform(inst, UINT.or_vector().or(Form::CooperativeMatrix)),
        UMod => |inst| uniform(inst, UINT.or_vector()),
        SNegate | IAdd | ISub | IMul | SDiv => |inst| integer(inst, INT.or_vector().or(Form::CooperativeMatrix)),
        SRem | SMod => |inst| integer(inst, INT.or_vector()),
        IAddCarry | ISubBorrow | UMulExtended => |inst| two_halves(inst, UINT.or_vector()),
        SMulExtended => |inst| two_halves(inst, INT.or_vector()),
        Dot => |inst| {
            let result = inst.result_type().is(FLOAT)?;
            let left = inst.operand(0).is(FLOAT.any_vector())?.same_scalar_as(result)?;
            inst.operand(1).same_type_as(left).done()
        },
        VectorTimesScalar => |inst| {
            let result = inst.result_type().is(FLOAT.any_vector())?;
            inst.operand(0).same_type_as(result)?;
            inst.operand(1).same_type_as(result.element()).done()
        },
        _ => return None,
    })
}

/// Every operand has the result's type.
#[inline(always)]
fn uniform<'v>(inst: &'v Inst<'v>, pattern: Pattern) -> Result {
    let result = inst.result_type().is(pattern)?;
    inst.operands_from(0).try_for_each(|operand| operand.same_type_as(result).done())
}

/// Every operand has the result's type, but for signedness.
#[inline(always)]
fn integer<'v>(inst: &'v Inst<'v>, pattern: Pattern) -> Result {
    let result = inst.result_type().is(pattern)?;
    inst.operands_from(0)
        .try_for_each(|operand| operand.is(pattern)?.same_count_as(result)?.same_width_as(result).done())
}

/// The result is a struct of a low and a high half.
fn two_halves<'v>(inst: &'v Inst<'v>, pattern: Pattern) -> Result {
    let result = inst.result_type().struct_of(2)?;
    let low = result.member(0).is(pattern)?;
    result.member(1).same_type_as(low)?;
    inst.operands_from(0).try_for_each(|operand| operand.same_type_as(low).done())
}
