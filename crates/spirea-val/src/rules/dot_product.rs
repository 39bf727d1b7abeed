//! Dot products of floats, of integers and of mixed precision.

use spirea_spirv::analysis::{Contains, Form};
use spirea_spirv::grammar::{Capability, Op};

use crate::rules::prelude::*;

use Capability::BFloat16DotProductKHR;
use Capability::DotProductBFloat16AccVALVE;
use Capability::DotProductFloat16AccFloat16VALVE;
use Capability::DotProductFloat16AccFloat32VALVE;

pub(super) const fn rule(op: Op) -> Option<Rule> {
    use Op::*;
    Some(match op {
        Dot => |inst| {
            let result = inst.result_type().is(FLOAT)?;
            let left = inst.operand(0).is(FLOAT.any_vector())?.same_scalar_as(result)?;
            inst.operand(1).is(FLOAT.any_vector())?.same_scalar_as(result)?.same_count_as(left)?;
            if result.contains(Contains::BFLOAT16) { factor_needs(left, BFloat16DotProductKHR) } else { Ok(()) }
        },
        SDot | SDotAccSat => |inst| of_integers(inst, INT, [INT, INT]),
        UDot | UDotAccSat => |inst| of_integers(inst, UINT, [UINT, UINT]),
        SUDot | SUDotAccSat => |inst| of_integers(inst, INT, [INT, UINT]),
        FDot2MixAcc32VALVE => |inst| {
            inst.operand(2).same_type_as(inst.result_type().is(F32)?)?;
            of_half_pairs(inst, DotProductFloat16AccFloat32VALVE)
        },
        FDot2MixAcc16VALVE => |inst| {
            let result = inst.result_type().is(FLOAT.bits(16))?;
            inst.operand(2).same_type_as(result)?;
            of_half_pairs(inst, DotProductFloat16AccFloat16VALVE)?;
            inst.operand(0).same_scalar_as(result).done()
        },
        FDot4MixAcc32VALVE => |inst| {
            inst.operand(2).same_type_as(inst.result_type().is(F32)?)?;
            inst.operands_from(0).take(2).try_for_each(|vector| vector.is(FLOAT.bits(8).vector(4)).done())
        },
        _ => return None,
    })
}

/// Each factor is a vector, or a 32-bit scalar that packs one.
fn of_integers<'v>(inst: &'v Inst<'v>, result: Pattern, components: [Pattern; 2]) -> Result {
    let result = inst.result_type().is(result)?;
    let accumulates = matches!(inst.op(), Op::SDotAccSat | Op::UDotAccSat | Op::SUDotAccSat);
    if accumulates {
        inst.operand(2).same_type_as(result)?;
    }
    let (left, right) = (inst.operand(0), inst.operand(1));
    let is_packed = left.form() == Form::Scalar;
    for (factor, component) in [left, right].into_iter().zip(components) {
        factor.is(if is_packed { I32 } else { component.any_vector() })?;
    }
    right.same_count_as(left)?.same_width_as(left)?;
    if is_packed {
        left.must(inst.has(2 + usize::from(accumulates)), "be a vector unless a packed vector format follows")?;
        factor_needs(left, Capability::DotProductInput4x8BitPacked)?;
    } else if !inst.cx.has(Capability::DotProductInputAll) {
        let is_four_bytes = INT.bits(8).vector(4).matches(left.ty);
        factor_needs(
            left,
            if is_four_bytes { Capability::DotProductInput4x8Bit } else { Capability::DotProductInputAll },
        )?;
    }
    let width = if is_packed { 8 } else { left.bits() };
    result.must(result.bits() >= width, format_args!("be at least as wide as the {width}-bit components")).done()
}

fn of_half_pairs<'v>(inst: &'v Inst<'v>, for_ieee: Capability) -> Result {
    let left = inst.operand(0).is(FLOAT.bits(16).vector(2))?;
    inst.operand(1).is(FLOAT.bits(16).vector(2))?.same_scalar_as(left)?;
    factor_needs(left, if left.encoding().is_some() { DotProductBFloat16AccVALVE } else { for_ieee })
}

fn factor_needs(factor: Subject<'_>, capability: Capability) -> Result {
    needs(factor.inst.cx, factor, format_args!("`{}` on {}", factor.inst.op(), factor.ty), &[capability])
}
