//! Tensor layouts and tensor views.

use spirea_diagnostic::codes;
use spirea_spirv::grammar::{Op, TensorClampMode};

use crate::rules::prelude::*;

codes! {
    /// A tensor layout or view has an impossible number of dimensions, or is not given a value for each.
    ///
    /// There are from 1 to 5 dimensions, and a view lists each of them once, in any order.
    TENSOR_LAYOUT_DIMENSIONS = "tensor-layout-dimensions";
}

const MAX_DIMENSIONS: u32 = 5;

pub(in crate::rules) const fn rule(op: Op) -> Option<Rule> {
    use Op::*;
    Some(match op {
        TypeTensorLayoutNV => |inst| {
            declared_dimensions(inst)?;
            let mode = inst.operand(1);
            let is_known = known_word(mode)?.is_none_or(|word| TensorClampMode::from_word(word).is_some());
            mode.require_id(is_known, "the number of a clamp mode").done()
        },
        TypeTensorViewNV => view_type,
        CreateTensorLayoutNV => |inst| inst.result_type().declared_by(&[TypeTensorLayoutNV]).done(),
        CreateTensorViewNV => |inst| inst.result_type().declared_by(&[TypeTensorViewNV]).done(),
        TensorLayoutSetDimensionNV | TensorLayoutSetStrideNV | TensorLayoutSetBlockSizeNV => {
            |inst| for_each_dimension(update(inst, TypeTensorLayoutNV)?, 1)
        }
        TensorLayoutSliceNV => |inst| for_each_dimension(update(inst, TypeTensorLayoutNV)?, 2),
        TensorLayoutSetClampValueNV => |inst| update(inst, TypeTensorLayoutNV).done(),
        TensorViewSetDimensionNV | TensorViewSetStrideNV => {
            |inst| for_each_dimension(update(inst, TypeTensorViewNV)?, 1)
        }
        TensorViewSetClipNV => |inst| update(inst, TypeTensorViewNV).done(),
        _ => return None,
    })
}

/// Of a layout or a view, unless the number is specialized.
pub(super) fn dimensions(tensor: Subject<'_>) -> Option<u32> {
    tensor.inst.cx.constant_u32(tensor.def()?.id(0))
}

fn known_word(operand: Subject<'_>) -> Result<Option<u32>> {
    Ok(operand.inst.cx.constant_u32(operand.is(I32)?.value()))
}

fn declared_dimensions<'v>(inst: &'v Inst<'v>) -> Result<Option<u32>> {
    let Some(count) = known_word(inst.operand(0))? else { return Ok(None) };
    ensure!(
        (1..=MAX_DIMENSIONS).contains(&count),
        inst.place_of(0),
        TENSOR_LAYOUT_DIMENSIONS,
        "a tensor has from 1 to {MAX_DIMENSIONS} dimensions, not {count}"
    );
    Ok(Some(count))
}

fn view_type<'v>(inst: &'v Inst<'v>) -> Result {
    let order = inst.operands_from(2);
    let listed = order.len() as u32;
    let count = declared_dimensions(inst)?.unwrap_or(listed.min(MAX_DIMENSIONS));
    inst.operand(1).is(BOOL)?;
    ensure!(
        listed == count,
        inst,
        TENSOR_LAYOUT_DIMENSIONS,
        "the view has {}, but lists {listed}",
        counted(count.into(), "dimension")
    );
    let mut seen = 0_u32;
    for operand in order {
        if let Some(dimension) = known_word(operand)? {
            let is_new = dimension < count && seen & (1 << dimension) == 0;
            ensure!(
                is_new,
                operand,
                TENSOR_LAYOUT_DIMENSIONS,
                "the view must list each dimension below {count} once, so it cannot list {dimension} here"
            );
            seen |= 1 << dimension;
        }
    }
    Ok(())
}

/// The result is the first operand with some 32-bit values changed.
fn update<'v>(inst: &'v Inst<'v>, kind: Op) -> Result<Subject<'v>> {
    let result = inst.result_type().declared_by(&[kind])?;
    inst.operand(0).same_type_as(result)?;
    inst.operands_from(1).try_for_each(|value| value.is(I32).done())?;
    Ok(result)
}

fn for_each_dimension(result: Subject<'_>, values: u64) -> Result {
    let inst = result.inst;
    let given = result.inst.words_from(1).len() as u64;
    if let Some(count) = dimensions(result).map(u64::from) {
        ensure!(
            given == count * values,
            inst,
            TENSOR_LAYOUT_DIMENSIONS,
            "{} has {}, so `{}` needs {}, not {given}",
            result.ty,
            counted(count, "dimension"),
            inst.name(),
            counted(count * values, "value")
        );
    }
    Ok(())
}
