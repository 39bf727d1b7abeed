//! Relational and logical instructions.

use spirea_spirv::Version;
use spirea_spirv::analysis::Form;
use spirea_spirv::grammar::{Capability, Op};

use crate::rules::prelude::*;

const BOOLS: Pattern = BOOL.or_vector();

pub(super) const fn rule(op: Op) -> Option<Rule> {
    use Op::*;
    Some(match op {
        Any | All => |inst| {
            inst.result_type().is(BOOL)?;
            inst.operand(0).is(BOOL.any_vector()).done()
        },
        IsNan | IsInf | IsFinite | IsNormal | SignBitSet => |inst| tested(inst, FLOAT.or_vector()).done(),
        FOrdEqual
        | FUnordEqual
        | FOrdNotEqual
        | FUnordNotEqual
        | FOrdLessThan
        | FUnordLessThan
        | FOrdGreaterThan
        | FUnordGreaterThan
        | FOrdLessThanEqual
        | FUnordLessThanEqual
        | FOrdGreaterThanEqual
        | FUnordGreaterThanEqual
        | LessOrGreater
        | Ordered
        | Unordered => |inst| inst.operand(1).same_type_as(tested(inst, FLOAT.or_vector())?).done(),
        IEqual | INotEqual | UGreaterThan | UGreaterThanEqual | ULessThan | ULessThanEqual | SGreaterThan
        | SGreaterThanEqual | SLessThan | SLessThanEqual => |inst| {
            let left = tested(inst, INT.or_vector())?;
            inst.operand(1).is(INT.or_vector())?.same_count_as(left)?.same_width_as(left).done()
        },
        LogicalEqual | LogicalNotEqual | LogicalOr | LogicalAnd | LogicalNot => |inst| {
            let result = inst.result_type().is(BOOLS)?;
            inst.operands_from(0).try_for_each(|operand| operand.same_type_as(result).done())
        },
        Select => select,
        _ => return None,
    })
}

/// The first operand, for each of whose components the result has a Boolean.
#[inline]
fn tested<'v>(inst: &'v Inst<'v>, pattern: Pattern) -> Result<Subject<'v>> {
    let result = inst.result_type().is(BOOLS)?;
    inst.operand(0).is(pattern)?.same_count_as(result)
}

fn select<'v>(inst: &'v Inst<'v>) -> Result {
    let cx = inst.cx;
    let result = inst.result_type();
    let takes_composites = cx.version() >= Version::V1_4;
    match result.form() {
        Form::Scalar | Form::Vector => {}
        Form::Pointer => super::memory::require_variable_pointers(inst)?,
        Form::Matrix | Form::Array | Form::Struct => {
            result.must(takes_composites, "be a scalar, a vector or a pointer before SPIR-V 1.4")?;
        }
        form => {
            let is_handle = matches!(form, Form::Image | Form::Sampler | Form::SampledImage);
            result.must(is_handle && cx.has(Capability::BindlessTextureNV), "be a scalar, a composite or a pointer")?;
        }
    }
    let condition = inst.operand(0).is(BOOLS)?;
    if condition.count() != 1 || !takes_composites {
        let chosen = if result.form() == Form::Vector { result.count() } else { 1 };
        condition.must(condition.count() == chosen, format_args!("have {}", counted(chosen.into(), "component")))?;
    }
    inst.operands_from(1).try_for_each(|object| object.same_type_as(result).done())
}
