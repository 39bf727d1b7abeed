//! Atomic instructions.

use spirea_diagnostic::codes;
use spirea_spirv::analysis::{Form, Type};
use spirea_spirv::grammar::{Capability, Op, StorageClass};

use crate::rules::prelude::*;

codes! {
    /// An atomic instruction points into a storage class that has no atomics.
    ///
    /// Atomics are for memory that invocations share: buffers, images and workgroup memory. A shader cannot use them on
    /// its own `Function` or `Private` variables.
    ATOMIC_STORAGE_CLASS = "atomic-storage-class";
}

/// The capabilities for floats of 16, 32 and 64 bits.
type ByWidth = [Capability; 3];

const FLOAT_ADD: ByWidth =
    [Capability::AtomicFloat16AddEXT, Capability::AtomicFloat32AddEXT, Capability::AtomicFloat64AddEXT];
const FLOAT_MIN_MAX: ByWidth =
    [Capability::AtomicFloat16MinMaxEXT, Capability::AtomicFloat32MinMaxEXT, Capability::AtomicFloat64MinMaxEXT];

pub(super) const fn rule(op: Op) -> Option<Rule> {
    use Op::*;
    Some(match op {
        AtomicLoad => |inst| access(inst.result_type().is(NUMBER)?),
        AtomicStore => |inst| access(inst.operand(3).is(NUMBER)?),
        AtomicExchange => |inst| modify(half_vector_or(inst.result_type(), NUMBER)?),
        AtomicCompareExchange | AtomicCompareExchangeWeak => compare_exchange,
        AtomicIIncrement | AtomicIDecrement => |inst| access(inst.result_type().is(INT)?),
        AtomicIAdd | AtomicISub | AtomicSMin | AtomicUMin | AtomicSMax | AtomicUMax | AtomicAnd | AtomicOr
        | AtomicXor => |inst| modify(inst.result_type().is(INT)?),
        AtomicFAddEXT => |inst| modify_float(inst, FLOAT_ADD),
        AtomicFMinEXT | AtomicFMaxEXT => |inst| modify_float(inst, FLOAT_MIN_MAX),
        AtomicFlagTestAndSet => |inst| inst.result_type().is(BOOL).and_then(|_| flag(inst)),
        AtomicFlagClear => flag,
        _ => return None,
    })
}

/// The instruction reads or writes a `value`.
fn access(value: Subject<'_>) -> Result {
    points_to(value)?;
    value.inst.orders_memory(1)
}

/// The instruction combines what is in memory with an operand, and gives the old value as its `result`.
fn modify(result: Subject<'_>) -> Result {
    access(result)?;
    result.inst.operand(3).same_type_as(result).done()
}

fn modify_float<'v>(inst: &'v Inst<'v>, [half, single, double]: ByWidth) -> Result {
    let result = half_vector_or(inst.result_type(), FLOAT)?;
    match (result.form(), result.bits()) {
        (Form::Scalar, 16) => type_needs(result, half)?,
        (Form::Scalar, 32) => type_needs(result, single)?,
        (Form::Scalar, 64) => type_needs(result, double)?,
        _ => {}
    }
    modify(result)
}

fn compare_exchange<'v>(inst: &'v Inst<'v>) -> Result {
    let result = inst.result_type().is(INT)?;
    points_to(result)?;
    let scope = inst.operand(1).memory_scope()?;
    let equal = inst.operand(2).memory_semantics(scope)?;
    inst.operand(3).unequal_semantics(equal, scope)?;
    inst.operands_from(4).try_for_each(|operand| operand.same_type_as(result).done())
}

fn flag<'v>(inst: &'v Inst<'v>) -> Result {
    pointer(inst)?.declared_by(&[Op::TypePointer])?.pointee().is(I32)?;
    inst.orders_memory(1)
}

/// A vector of two or four 16-bit floats, which one atomic can work on as a whole.
pub(super) fn is_half_vector(ty: Type<'_>) -> bool {
    FLOAT.bits(16).any_vector().matches(ty) && matches!(ty.count(), 2 | 4)
}

fn half_vector_or(result: Subject<'_>, pattern: Pattern) -> Result<Subject<'_>> {
    if !is_half_vector(result.ty) {
        return result.is(pattern);
    }
    type_needs(result, Capability::AtomicFloat16VectorNV).map(|()| result)
}

fn points_to(value: Subject<'_>) -> Result {
    let pointer = pointer(value.inst)?;
    if pointer.op() == Op::TypePointer {
        pointer.pointee().same_type_as(value)?;
    }
    if INT.bits(64).matches(value.ty) { type_needs(value, Capability::Int64Atomics) } else { Ok(()) }
}

fn type_needs(value: Subject<'_>, capability: Capability) -> Result {
    needs(value.inst.cx, value, format_args!("`{}` on {}", value.inst.op(), value.ty), &[capability])
}

fn pointer<'v>(inst: &'v Inst<'v>) -> Result<Subject<'v>> {
    use StorageClass::*;
    const VULKAN: &[StorageClass] =
        &[Uniform, StorageBuffer, PhysicalStorageBuffer, Workgroup, TaskPayloadWorkgroupEXT, Image];
    const OPENCL: &[StorageClass] = &[Function, Workgroup, CrossWorkgroup, Generic];
    let pointer = inst.operand(0).pointer()?;
    let cx = inst.cx;
    let Some(class) = pointer.storage_class() else { return Ok(pointer) };
    let has_atomics = match class {
        _ if cx.is_vulkan() => VULKAN.contains(&class),
        _ if cx.is_opencl() => OPENCL.contains(&class),
        Function => !cx.has(Capability::Shader),
        _ => class == AtomicCounter || VULKAN.contains(&class) || OPENCL.contains(&class),
    };
    ensure!(has_atomics, pointer, ATOMIC_STORAGE_CLASS,
        "{pointer} points into {class}, which has no atomics here"; .vuid("StandaloneSpirv-None-04686"));
    Ok(pointer)
}
