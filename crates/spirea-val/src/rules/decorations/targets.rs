//! What each decoration can be applied to.

use std::fmt::Display;

use rustc_hash::FxHashSet;
use spirea_diagnostic::{Diagnostic, codes};
use spirea_spirv::analysis::{Contains, Form};
use spirea_spirv::grammar::{BuiltIn, Capability, Class, Decoration, Op, StorageClass};

use crate::rules::prelude::*;

codes! {
    /// A decoration is applied to something that it cannot decorate.
    ///
    /// Each decoration has its own kind of target: a struct type, a struct member, a variable, the result of certain
    /// instructions, and so on. The message names the one that is needed.
    DECORATION_TARGET = "decoration-target";
    /// A variable has a decoration that means nothing in its storage class.
    ///
    /// For example, `Location` and `Flat` describe the inputs and outputs of a stage, and `Binding` and `DescriptorSet`
    /// describe resources.
    DECORATION_STORAGE_CLASS = "decoration-storage-class";
    /// The environment or the memory model does not have this decoration.
    ///
    /// Vulkan has no `GLSLShared` or `GLSLPacked` layout. The Vulkan memory model replaces `Coherent` and `Volatile`
    /// with operands on each access.
    DECORATION_ENVIRONMENT = "decoration-environment";
}

/// What a decoration applies to, other than a struct member.
#[derive(Clone, Copy, PartialEq)]
enum Target {
    Anything,
    Nothing,
    Struct,
    ArrayOrPointer,
    DescriptorArray,
    ByteArray,
    Variable,
    MemoryObject,
    ScalarSpecConstant,
    CooperativeConversion,
}

/// The target of a decoration, and whether it applies to struct members too.
#[inline]
const fn target_of(kind: Decoration) -> (Target, bool) {
    use Decoration::*;
    match kind {
        RowMajor | ColMajor | MatrixStride | OffsetIdEXT => (Target::Nothing, true),
        Block | BufferBlock | GLSLShared | GLSLPacked | CPacked => (Target::Struct, false),
        ArrayStride => (Target::ArrayOrPointer, false),
        ArrayStrideIdEXT => (Target::DescriptorArray, false),
        UTFEncodedKHR => (Target::ByteArray, true),
        BuiltIn | Invariant | Location => (Target::Variable, true),
        Constant | Index | Binding | DescriptorSet | InputAttachmentIndex => (Target::Variable, false),
        NoPerspective | Flat | Patch | Centroid | Sample | Component | PerPrimitiveEXT | Stream | XfbBuffer
        | XfbStride | Restrict | Volatile | Coherent | NonWritable | NonReadable => (Target::MemoryObject, true),
        Aliased | RestrictPointer | AliasedPointer => (Target::MemoryObject, false),
        SpecId => (Target::ScalarSpecConstant, false),
        CooperativeMatrixTransposeEXT => (Target::CooperativeConversion, true),
        Uniform | UniformId | NonUniform | SaturatedConversion | FuncParamAttr | FPRoundingMode | FPFastMathMode
        | NoContraction | NoSignedWrap | NoUnsignedWrap | LinkageAttributes | Alignment | AlignmentId
        | MaxByteOffset | MaxByteOffsetId | CounterBuffer => (Target::Anything, false),
        _ => (Target::Anything, true),
    }
}

/// The storage classes to which Vulkan keeps a decoration, and the rule that says so.
#[inline]
const fn vulkan_classes(kind: Decoration) -> Option<(&'static [StorageClass], Option<&'static str>)> {
    use {Decoration as D, StorageClass::*};
    #[rustfmt::skip]
    const WITH_LOCATIONS: &[StorageClass] = &[
        Input, Output, RayPayloadKHR, IncomingRayPayloadKHR, HitAttributeKHR, CallableDataKHR, IncomingCallableDataKHR,
        ShaderRecordBufferKHR, HitObjectAttributeNV, HitObjectAttributeEXT, TileImageEXT,
    ];
    const RESOURCES: &[StorageClass] = &[UniformConstant, Uniform, StorageBuffer, TileAttachmentQCOM];
    Some(match kind {
        D::Location | D::Component => (WITH_LOCATIONS, Some("StandaloneSpirv-Location-06672")),
        D::Binding | D::DescriptorSet => (RESOURCES, Some("StandaloneSpirv-DescriptorSet-06491")),
        D::Flat | D::NoPerspective | D::Centroid | D::Sample => (&[Input, Output], Some("StandaloneSpirv-Flat-04670")),
        D::InputAttachmentIndex => (&[UniformConstant], Some("StandaloneSpirv-InputAttachmentIndex-06678")),
        D::PerVertexKHR => (&[Input], Some("StandaloneSpirv-PerVertexKHR-06777")),
        D::Index => (&[Output], None),
        _ => return None,
    })
}

/// Checks the target of an `OpDecorate` or an `OpDecorateId`.
pub(super) fn check<'v>(inst: &'v Inst<'v>, kind: Decoration) -> Result {
    let cx = inst.cx;
    let id = inst.id(0);
    let op = cx.op_of(id);
    let must_be = |holds: bool, wanted: &str| if holds { Ok(()) } else { Err(wrong_target(inst, kind, &wanted)) };
    match target_of(kind).0 {
        Target::Anything => {}
        Target::Nothing => must_be(false, "a struct member")?,
        Target::Struct => must_be(op == Op::TypeStruct, "a struct type")?,
        Target::ArrayOrPointer => {
            must_be(cx.ty(id).is_array() || cx.ty(id).form() == Form::Pointer, "an array type or a pointer type")?;
        }
        Target::DescriptorArray => {
            must_be(cx.ty(id).is_array(), "an array type")?;
            check_holds_descriptor(inst, kind)?;
        }
        Target::ByteArray => {
            must_be(cx.ty(id).is_array() && INT.bits(8).matches(cx.ty(id).element()), "an array of 8-bit integers")?;
        }
        Target::Variable if is_workgroup_size(inst, kind) => must_be(op.is_constant(), "a constant")?,
        Target::Variable => must_be(op.is_variable(), "a variable")?,
        Target::MemoryObject => {
            let holds = is_memory_object(op) && cx.type_of(id).form() == Form::Pointer;
            must_be(holds, "a variable or a pointer parameter")?;
        }
        Target::ScalarSpecConstant => {
            use Op::*;
            let holds = matches!(op, SpecConstantTrue | SpecConstantFalse | SpecConstant | SpecConstantDataKHR);
            must_be(holds, "a scalar specialization constant")?;
        }
        Target::CooperativeConversion => {
            let holds = op.info().class() == Class::Conversion && cx.type_of(id).form() == Form::CooperativeMatrix;
            must_be(holds, "a conversion between cooperative matrices")?;
        }
    }
    if cx.is_vulkan() { check_storage_class(inst, kind) } else { Ok(()) }
}

/// In a shader this built-in is a constant that sets the size, not a variable that reads it.
fn is_workgroup_size(inst: &Inst<'_>, kind: Decoration) -> bool {
    kind == Decoration::BuiltIn && inst.get(2) == Some(BuiltIn::WorkgroupSize) && inst.cx.has(Capability::Shader)
}

pub(super) fn is_memory_object(op: Op) -> bool {
    op.is_variable() || matches!(op, Op::FunctionParameter | Op::RawAccessChainNV | Op::BufferPointerEXT)
}

#[inline]
fn check_storage_class(inst: &Inst<'_>, kind: Decoration) -> Result {
    let cx = inst.cx;
    let id = inst.id(0);
    let Some((allowed, vuid)) = vulkan_classes(kind) else { return Ok(()) };
    let Some(class) = cx.type_of(id).storage_class().filter(|class| !allowed.contains(class)) else { return Ok(()) };
    let message = format_args!("`{kind}` cannot decorate {id}, which is in the {class} storage class");
    let error = error(inst.place_of(0), DECORATION_STORAGE_CLASS, message)
        .related(cx.place_of(id, None), "declared here")
        .note(format_args!("Vulkan allows it only in {}", any_of(allowed)));
    Err(match vuid {
        Some(vuid) => error.vuid(vuid),
        None => error,
    })
}

#[inline]
pub(super) fn check_member(inst: &Inst<'_>, kind: Decoration) -> Result {
    ensure!(target_of(kind).1, inst.place_of(2), DECORATION_TARGET, "`{kind}` cannot decorate a struct member");
    Ok(())
}

/// Only the size of a descriptor is unknown until run time, so only types that hold one are laid out with ids.
pub(super) fn check_holds_descriptor(inst: &Inst<'_>, kind: Decoration) -> Result {
    let mut pending = vec![inst.cx.ty(inst.id(0))];
    let mut seen = FxHashSet::default();
    while let Some(ty) = pending.pop() {
        let ty = ty.without_arrays();
        let is_other_descriptor = matches!(ty.op(), Op::TypeBufferEXT | Op::TypeAccelerationStructureKHR);
        if is_other_descriptor || ty.contains(Contains::HANDLE | Contains::TENSOR) {
            return Ok(());
        }
        pending.extend(ty.members().filter(|member| member.contains(Contains::OTHER) && seen.insert(member.id())));
    }
    let id = inst.id(0);
    let plain = if kind == Decoration::OffsetIdEXT { "Offset" } else { "ArrayStride" };
    let message = format_args!("`{kind}` is for types that hold a descriptor, and {id} holds none");
    Err(error(inst.place_of(0), DECORATION_TARGET, message).help(format_args!("use `{plain}`")))
}

#[cold]
fn wrong_target(inst: &Inst<'_>, kind: Decoration, wanted: &dyn Display) -> Diagnostic {
    let cx = inst.cx;
    let id = inst.id(0);
    let message = format_args!("`{kind}` must decorate {wanted}, which {id} is not");
    error(inst.place_of(0), DECORATION_TARGET, message).related(cx.place_of(id, None), "defined here")
}
