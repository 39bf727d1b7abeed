//! Vector types whose size is an id, and the instructions of cooperative vectors.

use spirea_spirv::grammar::{Capability, ComponentType, Op, StorageClass};

use super::constant_word;
use crate::rules::memory::logical::accessible;
use crate::rules::memory::operands::Access;
use crate::rules::prelude::*;

const OFFSET: Pattern = I32.bits(64);

pub(in crate::rules) const fn rule(op: Op) -> Option<Rule> {
    use Op::*;
    Some(match op {
        TypeVectorIdEXT => vector_type,
        CooperativeVectorLoadNV => |inst| {
            vector(inst.result_type())?;
            Access::read(array_and_offset(inst, 0)?).check_if_present(inst, 2)
        },
        CooperativeVectorStoreNV => |inst| {
            vector(inst.operand(2))?;
            Access::write(array_and_offset(inst, 0)?).check_if_present(inst, 3)
        },
        CooperativeVectorReduceSumAccumulateNV => |inst| array_and_offset(inst, 0).and(vector(inst.operand(2))).done(),
        CooperativeVectorOuterProductAccumulateNV => |inst| {
            array_and_offset(inst, 0)?;
            vector(inst.operand(3))?.same_scalar_as(vector(inst.operand(2))?)?;
            constant_word(inst.operand(4))?;
            constant_word(inst.operand(5))?;
            inst.operands_from(6).try_for_each(|stride| stride.is(I32).done())
        },
        CooperativeVectorMatrixMulNV => |inst| multiply(inst, 5),
        CooperativeVectorMatrixMulAddNV => |inst| {
            array_and_offset(inst, 5)?;
            constant_word(inst.operand(7))?;
            multiply(inst, 8)
        },
        _ => return None,
    })
}

fn vector_type<'v>(inst: &'v Inst<'v>) -> Result {
    inst.type_operand(0)?.is(if inst.cx.has(Capability::LongVectorEXT) { ANY_SCALAR } else { NUMBER })?;
    let count = inst.operand(1);
    count.require_id(constant_word(count)? != Some(0), "a constant above 0").done()
}

fn vector(subject: Subject<'_>) -> Result<Subject<'_>> {
    subject.declared_by(&[Op::TypeVectorIdEXT])
}

/// A pointer to an array of numbers, then an offset into it. Gives the pointer.
fn array_and_offset<'v>(inst: &'v Inst<'v>, position: usize) -> Result<Subject<'v>> {
    use StorageClass::*;
    let pointer = accessible(inst.operand(position))?;
    pointer.pointer_in(&[Workgroup, CrossWorkgroup, StorageBuffer, PhysicalStorageBuffer])?;
    if !pointer.is_untyped_pointer() {
        let array = pointer.pointee();
        let holds = array.is_array() && NUMBER.or_vector().matches(array.ty.element());
        array.must(holds, "be an array of numeric scalars or vectors")?;
    }
    inst.operand(position + 1).is(OFFSET)?;
    Ok(pointer)
}

/// `sizes` is the position of `M`, which `K`, the layout, the transposition and the stride follow.
fn multiply<'v>(inst: &'v Inst<'v>, sizes: usize) -> Result {
    let result = vector(inst.result_type())?;
    result.element().is_any(&[I32, F32.bits(16)])?;
    let input = vector(inst.operand(0))?;
    let interpretation = constant_word(inst.operand(1))?.and_then(ComponentType::from_word);
    array_and_offset(inst, 2)?;
    constant_word(inst.operand(4))?;
    has_size(result, constant_word(inst.operand(sizes))?, "M")?;
    let is_packed = |it| matches!(it, ComponentType::SignedInt8PackedNV | ComponentType::UnsignedInt8PackedNV);
    let columns = constant_word(inst.operand(sizes + 1))?;
    has_size(input, columns.filter(|_| interpretation.is_some_and(|it| !is_packed(it))), "K")?;
    constant_word(inst.operand(sizes + 2))?;
    inst.operand(sizes + 3).is(BOOL)?.constant()?;
    inst.operands_from(sizes + 4).take(1).try_for_each(|stride| stride.is(I32).done())
}

fn has_size(vector: Subject<'_>, size: Option<u32>, name: &str) -> Result {
    let Some(size) = size.filter(|_| vector.count() != 0) else { return Ok(()) };
    vector.must(vector.count() == size, format_args!("have the {size} components that `{name}` gives")).done()
}
