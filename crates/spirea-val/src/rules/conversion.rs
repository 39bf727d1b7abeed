//! Conversion instructions.

use spirea_diagnostic::codes;
use spirea_spirv::Version;
use spirea_spirv::analysis::{Form, Scalar};
use spirea_spirv::grammar::{AddressingModel, Capability, Extension, Op, StorageClass};

use super::{cooperative, small_types};
use crate::rules::prelude::*;

codes! {
    /// A conversion of width gives the width that it was given.
    ///
    /// `OpUConvert` and `OpSConvert` must change the width, and `OpFConvert` the width or the encoding. `OpBitcast`
    /// changes only the signedness of an integer.
    CONVERSION_WIDTH = "conversion-width";
    /// A bit cast has more or fewer bits in its result than in its operand.
    BITCAST_SIZE = "bitcast-size";
    /// A pointer is converted to or from an integer, but has no address.
    ///
    /// Only pointers under physical addressing have addresses. Under `PhysicalStorageBuffer64`, those are the pointers
    /// into `PhysicalStorageBuffer`.
    POINTER_ADDRESS = "pointer-address";
    /// A microscaling float takes part in a conversion that Vulkan does not have.
    ///
    /// Vulkan only widens the 4-bit, 6-bit, `Float8UnsignedE8M0EXT` and `MXInt8EXT` encodings, with `OpFConvert`.
    MICROSCALING_CONVERSION = "microscaling-conversion";
}

/// The storage classes that a `Generic` pointer can stand for.
const SPECIFIC: &[StorageClass] =
    &[StorageClass::Workgroup, StorageClass::CrossWorkgroup, StorageClass::Function, StorageClass::CodeSectionINTEL];

pub(super) const fn rule(op: Op) -> Option<Rule> {
    use Op::*;
    Some(match op {
        ConvertFToU => |inst| change_of_kind(inst, UINT, FLOAT),
        ConvertFToS => |inst| change_of_kind(inst, INT, FLOAT),
        ConvertSToF | ConvertUToF => |inst| change_of_kind(inst, FLOAT, INT),
        UConvert => |inst| change_of_width(inst, UINT, INT),
        SConvert => |inst| change_of_width(inst, INT, INT),
        FConvert => |inst| {
            change_of_width(inst, FLOAT, FLOAT)?;
            not_microscaling(inst.result_type()).vuid("StandaloneSpirv-OpFConvert-12466")
        },
        QuantizeToF16 => |inst| inst.operand(0).same_type_as(inst.result_type().is(F32.or_vector())?).done(),
        SatConvertSToU | SatConvertUToS => |inst| {
            let result = inst.result_type().is(INT.or_vector())?;
            inst.operand(0).is(INT.or_vector())?.same_count_as(result).done()
        },
        ConvertPtrToU => |inst| address(inst.operand(0), inst.result_type(), UINT),
        ConvertUToPtr => |inst| address(inst.result_type(), inst.operand(0), INT),
        PtrCastToGeneric => |inst| generic_cast(inst, &[StorageClass::Generic], SPECIFIC),
        GenericCastToPtr => |inst| generic_cast(inst, SPECIFIC, &[StorageClass::Generic]),
        GenericCastToPtrExplicit => |inst| {
            inst.result_type().pointer_in(inst.get(1).as_slice())?;
            generic_cast(inst, SPECIFIC, &[StorageClass::Generic])
        },
        Bitcast => bitcast,
        BitcastExtractEXT => bitcast_extract,
        ConvertUToAccelerationStructureKHR => |inst| {
            inst.result_type().declared_by(&[TypeAccelerationStructureKHR])?;
            inst.operand(0).is_any(&[UINT.bits(64), U32.vector(2)]).done()
        },
        _ => return None,
    })
}

/// Converts each component. Gives the result type and the operand.
#[inline]
fn numeric<'v>(inst: &'v Inst<'v>, to: Pattern, from: Pattern) -> Result<(Subject<'v>, Subject<'v>)> {
    let result = inst.result_type().is(to.or_vector().or(Form::CooperativeMatrix))?;
    let value = inst.operand(0).is(from.or_vector().or(Form::CooperativeMatrix))?;
    if result.form() == Form::CooperativeMatrix {
        cooperative::check_conversion(result, value)?;
    } else {
        result.same_shape_as(value.same_shape_as(result)?)?;
    }
    Ok((result, value))
}

#[inline]
fn change_of_kind<'v>(inst: &'v Inst<'v>, to: Pattern, from: Pattern) -> Result {
    let (result, value) = numeric(inst, to, from)?;
    [result, value].into_iter().try_for_each(not_microscaling).vuid("StandaloneSpirv-OpConvertFToU-12465")?;
    small_types::check_creation(inst)
}

fn change_of_width<'v>(inst: &'v Inst<'v>, to: Pattern, from: Pattern) -> Result {
    let (result, value) = numeric(inst, to, from)?;
    let differs = result.bits() != value.bits() || result.encoding() != value.encoding();
    value.like(result, differs, "a different width from").code(CONVERSION_WIDTH).done()
}

#[inline]
fn not_microscaling(number: Subject<'_>) -> Result {
    let holds = !number.encoding().is_some_and(small_types::is_microscaling) || !number.inst.cx.is_vulkan();
    number.must(holds, "not be a microscaling float in Vulkan").code(MICROSCALING_CONVERSION).done()
}

/// A conversion in either direction between a pointer and its address, or between vectors of them.
fn address<'v>(mut pointer: Subject<'v>, integer: Subject<'v>, pattern: Pattern) -> Result {
    let cx = pointer.inst.cx;
    if pointer.form() == Form::Vector && cx.has(Capability::MaskedGatherScatterINTEL) {
        integer.is(pattern.any_vector())?.same_count_as(pointer)?;
        pointer = pointer.element().pointer()?;
    } else {
        pointer.pointer()?;
        integer.is(pattern)?;
    }
    let model = cx.features.addressing_model;
    ensure!(
        model != Some(AddressingModel::Logical),
        pointer,
        POINTER_ADDRESS,
        "`{}` needs physical addressing, but the addressing model is Logical",
        pointer.inst.name()
    );
    if model == Some(AddressingModel::PhysicalStorageBuffer64) {
        pointer.pointer_in(&[StorageClass::PhysicalStorageBuffer]).code(POINTER_ADDRESS)?;
        (integer.must(integer.bits() == 64 || !cx.is_vulkan(), "be 64 bits wide to hold an address"))
            .vuid("StandaloneSpirv-PhysicalStorageBuffer64-04710")?;
    }
    Ok(())
}

fn generic_cast<'v>(inst: &'v Inst<'v>, to: &[StorageClass], from: &[StorageClass]) -> Result {
    let result = inst.result_type().pointer_in(to)?;
    let pointer = inst.operand(0).pointer_in(from)?;
    let is_untyped = result.is_untyped_pointer() || pointer.is_untyped_pointer();
    if is_untyped { Ok(()) } else { pointer.pointee().same_type_as(result.pointee()).done() }
}

fn bitcast<'v>(inst: &'v Inst<'v>) -> Result {
    const NUMBERS: Pattern = NUMBER.or_vector().or(Form::CooperativeMatrix);
    let result = inst.result_type();
    let value = inst.operand(0);
    match (result.form(), value.form()) {
        (Form::Pointer, Form::Pointer) => return Ok(()),
        (Form::Pointer, _) => return bits_of_pointer(value),
        (_, Form::Pointer) => return bits_of_pointer(result),
        _ => {}
    }
    let result = result.is(NUMBERS)?;
    let value = value.is(NUMBERS)?;
    let is_cooperative = |it: Subject<'_>| {
        it.form() == Form::CooperativeMatrix
            || it.op() == Op::TypeVectorIdEXT && !inst.cx.has(Capability::LongVectorEXT)
    };
    if is_cooperative(result) || is_cooperative(value) {
        result.same_shape_as(value.same_shape_as(result)?)?;
    }
    // The size is 0 where the type does not state its number of components.
    let [to, from] = [result, value].map(|it| u64::from(it.bits()) * u64::from(it.count()));
    ensure!(
        to == from || to == 0 || from == 0,
        value,
        BITCAST_SIZE,
        "{value} has {from} bits, but the result type {} has {to}",
        result.ty
    );
    small_types::check_creation(inst)
}

fn bits_of_pointer(bits: Subject<'_>) -> Result {
    let cx = bits.inst.cx;
    let takes_vectors = cx.version() >= Version::V1_5 || cx.has_extension(Extension::SPV_KHR_physical_storage_buffer);
    let patterns: &[_] = if takes_vectors { &[INT, I32.any_vector()] } else { &[INT] };
    bits.is_any(patterns).help("a pointer can be cast only to and from another pointer or an address").done()
}

fn bitcast_extract<'v>(inst: &'v Inst<'v>) -> Result {
    let result = inst.result_type().is(NUMBER.or_vector())?;
    let base = inst.operand(0).is(NUMBER.or_vector())?.same_count_as(result)?;
    if inst.cx.is_vulkan() {
        let is_narrow_float = result.scalar() == Scalar::Float && result.bits() < 8;
        result.must(is_narrow_float, "be a 4 or 6-bit float in Vulkan").vuid("StandaloneSpirv-Result-12468")?;
        base.is(INT.or_vector()).vuid("StandaloneSpirv-Base-12469")?;
    }
    base.like(result, base.bits() > result.bits(), "wider components than")?;
    inst.operand(1).is(INT).done()
}
