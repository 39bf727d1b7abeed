//! Loads, stores and copies.

use spirea_diagnostic::codes;
use spirea_spirv::analysis::{Contains, Form, Stages, Type};
use spirea_spirv::grammar::{Capability, Decoration, Op, StorageClass};

use super::operands::{Access, not_volatile};
use super::{logical, narrow, pointer};
use crate::rules::composite::match_logically;
use crate::rules::prelude::*;
use crate::rules::small_types;

codes! {
    /// A store writes to memory that a shader can only read.
    ///
    /// That is `Input`, `UniformConstant`, `PushConstant` and `ShaderRecordBufferKHR`, and in Vulkan a uniform buffer:
    /// a `Uniform` variable whose struct is a `Block`.
    READ_ONLY_STORE = "read-only-store";
    /// A store writes an image, a sampler or an acceleration structure, which Vulkan does not allow.
    ///
    /// HLSL compilers write such stores and remove them when they legalize the module.
    HANDLE_STORE = "handle-store";
    /// A load reads a whole runtime array, whose size is not known.
    RUNTIME_ARRAY_LOAD = "runtime-array-load";
    /// `OpCopyMemorySized` has a constant size that cannot be copied.
    ///
    /// The size must be positive. In a shader it must be a multiple of 4, unless both storage classes have 16-bit or
    /// 8-bit access.
    COPY_SIZE = "copy-size";
}

pub(in crate::rules) const fn rule(op: Op) -> Option<Rule> {
    use Op::*;
    Some(match op {
        Load => |inst| load(inst, 1),
        Store => |inst| store(inst, 2),
        PredicatedLoadINTEL => |inst| {
            let result = inst.result_type().is(NUMBER.or_vector())?;
            inst.operand(1).is(BOOL)?;
            inst.operand(2).same_type_as(result)?;
            load(inst, 3).and_then(|()| not_volatile(inst, 3))
        },
        PredicatedStoreINTEL => |inst| {
            inst.operand(1).is(NUMBER.or_vector())?;
            inst.operand(2).is(BOOL)?;
            store(inst, 3).and_then(|()| not_volatile(inst, 3))
        },
        CopyMemory => copy,
        CopyMemorySized => copy_sized,
        _ => return None,
    })
}

/// What few loads and stores move, and so is checked out of line.
const UNUSUAL: Contains = Contains::RUNTIME_ARRAY.union(narrow::NARROW);

#[inline]
fn load<'v>(inst: &'v Inst<'v>, operands: usize) -> Result {
    let cx = inst.cx;
    let result = inst.result_type();
    let pointer = logical::accessible(inst.operand(0))?;
    if !pointer.is_untyped_pointer() {
        result.same_type_as(pointer.pointee())?;
    }
    if result.contains(UNUSUAL) {
        let is_sized = !result.contains(Contains::RUNTIME_ARRAY) || cx.options.before_hlsl_legalization;
        result.must(is_sized, "not hold a runtime array").code(RUNTIME_ARRAY_LOAD)?;
        narrow::check_moved(result)?;
    }
    if inst.stages().intersects(Stages::MESH_EXT) && pointer.storage_class() == Some(StorageClass::Output) {
        (inst.feature_only_in(Stages::ALL.without(Stages::MESH_EXT), "reading an output"))
            .vuid("StandaloneSpirv-MeshEXT-07107")?;
    }
    if cx.has(Capability::DescriptorHeapEXT) {
        pointer::check_descriptor_load(pointer, result.ty)?;
    }
    if inst.has(operands) || pointer.contains(Contains::PHYSICAL_POINTER) {
        Access::read(pointer).of(result.ty).check(inst, operands)?;
    }
    Ok(())
}

#[inline]
fn store<'v>(inst: &'v Inst<'v>, operands: usize) -> Result {
    use StorageClass::*;
    let pointer = logical::accessible(inst.operand(0))?;
    let object = inst.operand(1);
    if !matches!(pointer.storage_class(), Some(Function | Output | StorageBuffer)) {
        check_writable(pointer)?;
    }
    object.must(!matches!(object.form(), Form::None | Form::Void), "be an object")?;
    if object.ty != pointer.pointee().ty && !pointer.is_untyped_pointer() {
        store_of_other_type(object, pointer.pointee())?;
    }
    if object.contains(UNUSUAL.union(Contains::HANDLE).union(Contains::OTHER)) {
        narrow::check_moved(object)?;
        not_handle(object)?;
    }
    if inst.has(operands) || pointer.contains(Contains::PHYSICAL_POINTER) {
        Access::write(pointer).of(object.ty).check(inst, operands)?;
    }
    Ok(())
}

fn check_writable(pointer: Subject<'_>) -> Result {
    use StorageClass::*;
    let inst = pointer.inst;
    let cx = pointer.inst.cx;
    match pointer.storage_class() {
        Some(class @ (UniformConstant | Input | PushConstant | ShaderRecordBufferKHR)) => Err(error(
            pointer,
            READ_ONLY_STORE,
            format_args!("{} points into {class}, which is read-only", pointer.value()),
        )),
        Some(HitAttributeKHR) if inst.stages().intersects(Stages::ANY_HIT.or(Stages::CLOSEST_HIT)) => (inst
            .feature_only_in(Stages::INTERSECTION, "writing a hit attribute"))
        .vuid("StandaloneSpirv-HitAttributeKHR-04703"),
        Some(Uniform) if cx.is_vulkan() => {
            let root = cx.origin(pointer.value()).root;
            let Some(variable) = cx.variable(root) else { return Ok(()) };
            ensure!(!cx.decorations.has(variable.ty.without_arrays().id(), Decoration::Block), pointer, READ_ONLY_STORE,
                "{root} is a uniform buffer, which is read-only";
                .related(variable.inst.place_of_result(), "defined here")
                .vuid("StandaloneSpirv-Uniform-06925")
                .help("a storage buffer can be written"));
            Ok(())
        }
        _ => Ok(()),
    }
}

#[cold]
fn store_of_other_type<'v>(object: Subject<'v>, pointee: Subject<'v>) -> Result {
    let cx = object.inst.cx;
    if !cx.options.relax_struct_store || object.form() != Form::Struct {
        return object.same_type_as(pointee).done();
    }
    let offsets_agree = |a: Type<'_>, b: Type<'_>| {
        let offset = |ty: Type<'_>, member| cx.decorations.member_value(ty.id(), member, Decoration::Offset);
        (0..a.count()).all(|member| offset(a, member).zip(offset(b, member)).is_none_or(|(a, b)| a == b))
    };
    object
        .like(pointee, match_logically(object.ty, pointee.ty, offsets_agree), "the same members and offsets as")
        .done()
}

#[cold]
fn not_handle(object: Subject<'_>) -> Result {
    let cx = object.inst.cx;
    let is_handle =
        object.contains(Contains::HANDLE) || object.without_arrays().op() == Op::TypeAccelerationStructureKHR;
    ensure!(!is_handle || !cx.is_vulkan() || cx.options.before_hlsl_legalization, object, HANDLE_STORE,
        "Vulkan cannot store an image, a sampler or an acceleration structure, but {} is {}", object.value(), object.ty;
        .vuid("StandaloneSpirv-OpTypeImage-06924")
        .help("for an HLSL compiler's raw output, pass `--before-hlsl-legalization`"));
    Ok(())
}

fn copy<'v>(inst: &'v Inst<'v>) -> Result {
    let (target, source) = (inst.operand(0).pointer()?, inst.operand(1).pointer()?);
    let data = if target.is_untyped_pointer() { source.declared_by(&[Op::TypePointer])? } else { target }.pointee();
    data.must(data.form() != Form::Void, "be the type of an object")?;
    if !source.is_untyped_pointer() {
        source.pointee().same_type_as(data)?;
    }
    Access::write(target).of(data.ty).check_copy_from(source, 2)?;
    small_types::check_copy(target.pointee())
}

fn copy_sized<'v>(inst: &'v Inst<'v>) -> Result {
    let (target, source) = (inst.operand(0).pointer()?, inst.operand(1).pointer()?);
    let cx = inst.cx;
    let size = inst.operand(2).is(INT)?;
    if let Some(bytes) = cx.constant_i64(size.value()) {
        ensure!(
            bytes > 0 || bytes < 0 && !size.is_signed(),
            size,
            COPY_SIZE,
            "{size} must be positive, but it is {bytes}"
        );
        if cx.has(Capability::Shader) {
            let unit = narrow::smallest_access(target).max(narrow::smallest_access(source));
            ensure!(bytes % unit == 0, size, COPY_SIZE,
                "{size} is {bytes}, but these storage classes are accessed {unit} bytes at a time";
                .vuid("RuntimeSpirv-Size-11165")
                .help("declare the capabilities for 8-bit or 16-bit access to both storage classes"));
        }
    }
    Access::write(target).check_copy_from(source, 3)?;
    small_types::check_copy(target.pointee())
}
