//! Numbers, vectors, matrices, arrays, structs and function types.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use spirea_diagnostic::codes;
use spirea_spirv::analysis::{Contains, Form, Type};
use spirea_spirv::grammar::{Capability, Extension, FPEncoding, Op};

use super::limits::check_limit;
use crate::rules::prelude::*;

codes! {
    /// An integer or floating-point type has a width, a signedness or an encoding that it cannot have.
    NUMBER_TYPE = "number-type";
    /// A vector, a matrix or an array has a size that it cannot have.
    ///
    /// A vector has 2 to 4 components, 8 or 16 with the `Vector16` capability, or any number with `LongVectorEXT`. A
    /// matrix has 2 to 4 columns. The length of an array is an integer constant of at least 1.
    TYPE_SIZE = "type-size";
    /// Two instructions declare the same type.
    ///
    /// Only structs, arrays and pointers may be declared twice, since decorations can tell those apart.
    DUPLICATE_TYPE = "duplicate-type";
    /// In Vulkan, a runtime array is inside an array, or in a struct that is not a block or that has members after it.
    NESTED_RUNTIME_ARRAY = "nested-runtime-array";
    /// In Vulkan, a struct holds an image, a sampler or a sampled image.
    ///
    /// With the `DescriptorHeapEXT` capability, it may hold images and samplers.
    OPAQUE_MEMBER = "opaque-member";
}

const RUNTIME_ARRAY_VUID: &str = "StandaloneSpirv-OpTypeRuntimeArray-04680";

pub(super) const fn rule(op: Op) -> Option<Rule> {
    use Op::*;
    Some(match op {
        TypeInt => integer,
        TypeFloat => float,
        TypeVector => vector,
        TypeMatrix => |inst| {
            inst.type_operand(0)?.declared_by(&[TypeVector])?.is(FLOAT.any_vector())?;
            let columns = inst.word(1);
            ensure!(
                (2..=4).contains(&columns),
                inst.place_of(1),
                TYPE_SIZE,
                "a matrix has 2 to 4 columns, not {columns}"
            );
            Ok(())
        },
        TypeArray => |inst| element(inst).and_then(|()| length(inst)),
        TypeRuntimeArray => element,
        TypeStruct => structure,
        TypeFunction => |inst| {
            inst.type_operand(0)?;
            let count = inst.args().len() - 1;
            let limit = inst.cx.options.limits.function_args;
            check_limit(|| inst, count, limit, "parameters in one function type", "function-args")?;
            (1..=count).try_for_each(|position| data_type(inst, position).done())
        },
        _ => return None,
    })
}

fn integer<'v>(inst: &'v Inst<'v>) -> Result {
    use Capability::*;
    let cx = inst.cx;
    let width = inst.word(0);
    let capabilities: &[_] = match width {
        32 => return check_signedness(inst),
        8 => &[Int8, StorageBuffer8BitAccess, StoragePushConstant8, WorkgroupMemoryExplicitLayout8BitAccessKHR],
        16 if stores_16_bits(cx) => return Ok(()),
        16 => &[Int16],
        64 => &[Int64],
        1.. if cx.has(ArbitraryPrecisionIntegersALTERA) => return Ok(()),
        4 => &[Int4TypeINTEL],
        _ => return Err(error(inst.place_of(0), NUMBER_TYPE, format_args!("an integer cannot be {width} bits wide"))),
    };
    needs(cx, inst.place_of(0), format_args!("an integer of {width} bits"), capabilities)
}

/// For 32 bits only, as in spirv-val. At any other width, whatever is not 0 reads as signed.
fn check_signedness(inst: &Inst<'_>) -> Result {
    let cx = inst.cx;
    let signedness = inst.word(1);
    ensure!(signedness <= 1, inst.place_of(1), NUMBER_TYPE, "a signedness is 0 or 1, not {signedness}");
    ensure!(
        signedness == 0 || !cx.has(Capability::Kernel),
        inst.place_of(1),
        NUMBER_TYPE,
        "with the `Kernel` capability, an integer's signedness must be 0"
    );
    Ok(())
}

fn stores_16_bits(cx: &Context<'_>) -> bool {
    use Capability::*;
    cx.features.has_any(&[
        StorageBuffer16BitAccess,
        StoragePushConstant16,
        StorageInputOutput16,
        WorkgroupMemoryExplicitLayout16BitAccessKHR,
    ])
}

fn float<'v>(inst: &'v Inst<'v>) -> Result {
    let cx = inst.cx;
    let width = inst.word(0);
    let place = inst.place_of(0);
    if let Some(encoding) = inst.get::<FPEncoding>(1) {
        let wanted = match encoding {
            FPEncoding::Float4E2M1EXT => 4,
            FPEncoding::Float6E2M3EXT | FPEncoding::Float6E3M2EXT => 6,
            FPEncoding::BFloat16KHR => 16,
            _ => 8,
        };
        ensure!(width == wanted, place, NUMBER_TYPE, "a `{encoding}` float is {wanted} bits wide, not {width}");
        return Ok(());
    }
    match width {
        32 => Ok(()),
        16 if cx.has_extension(Extension::SPV_AMD_gpu_shader_half_float) || stores_16_bits(cx) => Ok(()),
        16 if cx.has_extension(Extension::SPV_AMD_gpu_shader_half_float_fetch) => Ok(()),
        16 => needs(cx, place, "a float of 16 bits", &[Capability::Float16, Capability::Float16Buffer]),
        64 => needs(cx, place, "a float of 64 bits", &[Capability::Float64]),
        4 | 6 | 8 => Err(error(place, NUMBER_TYPE, format_args!("a float of {width} bits must name its encoding"))),
        _ => Err(error(place, NUMBER_TYPE, format_args!("a float cannot be {width} bits wide"))),
    }
}

fn vector<'v>(inst: &'v Inst<'v>) -> Result {
    let cx = inst.cx;
    let component = inst.type_operand(0)?;
    let count = inst.word(1);
    if component.form() != Form::Pointer || !cx.has(Capability::MaskedGatherScatterINTEL) {
        component.is(ANY_SCALAR)?;
    }
    match count {
        2..=4 => Ok(()),
        1.. if cx.has(Capability::LongVectorEXT) => Ok(()),
        8 | 16 => {
            let capabilities = [Capability::Vector16, Capability::LongVectorEXT];
            needs(cx, inst.place_of(1), format_args!("a vector of {count} components"), &capabilities)
        }
        _ => Err(error(inst.place_of(1), TYPE_SIZE, format_args!("a vector has 2 to 4 components, not {count}"))),
    }
    .vuid("StandaloneSpirv-None-12295")
}

/// An operand that names a type of which there can be values.
#[inline]
fn data_type<'v>(inst: &'v Inst<'v>, position: usize) -> Result<Subject<'v>> {
    let ty = inst.type_operand(position)?;
    ty.must(ty.form() != Form::Void, "be a type of values")
}

fn element<'v>(inst: &'v Inst<'v>) -> Result {
    let element = data_type(inst, 0)?;
    ensure!(element.form() != Form::RuntimeArray || !inst.cx.is_vulkan(), element, NESTED_RUNTIME_ARRAY,
        "in Vulkan, the elements of an array cannot be runtime arrays"; .vuid(RUNTIME_ARRAY_VUID));
    Ok(())
}

fn length<'v>(inst: &'v Inst<'v>) -> Result {
    let length = inst.operand(1).constant()?.is(INT)?;
    let Some(value) = inst.cx.constant_i64(length.value()) else { return Ok(()) };
    let has_top_bit = value < 0 && !length.is_signed();
    let is_too_wide_to_tell = length.bits() > 64;
    let is_positive = value > 0 || has_top_bit || is_too_wide_to_tell;
    ensure!(is_positive, length, TYPE_SIZE, "an array has at least 1 element, but {} is {value}", length.value());
    Ok(())
}

fn structure<'v>(inst: &'v Inst<'v>) -> Result {
    let cx = inst.cx;
    let count = inst.args().len();
    let ty = cx.ty(inst.result());
    let limits = &cx.options.limits;
    check_limit(|| inst, count, limits.struct_members, "members in one struct", "struct-members")?;
    for position in 0..count {
        let member = data_type(inst, position)?;
        if cx.is_vulkan() && member.form() == Form::RuntimeArray {
            ensure!(position + 1 == count, member, NESTED_RUNTIME_ARRAY,
                "in Vulkan, only the last member of a struct can be a runtime array"; .vuid(RUNTIME_ARRAY_VUID));
            ensure!(cx.is_block(ty), member, NESTED_RUNTIME_ARRAY,
                "in Vulkan, a struct with a runtime array must be a `Block` or a `BufferBlock`";
                .vuid(RUNTIME_ARRAY_VUID));
        }
        if cx.is_vulkan() && member.contains(Contains::HANDLE | Contains::LOGICAL_POINTER) {
            check_opaque_member(member)?;
        }
    }
    check_limit(|| inst, ty.struct_depth() as usize, limits.struct_depth, "structs inside one another", "struct-depth")
}

/// A member that is a struct has had this check itself.
#[cold]
fn check_opaque_member(member: Subject<'_>) -> Result {
    let cx = member.inst.cx;
    let held = member.without_arrays();
    let inner = if held.form() == Form::Pointer { held.pointee().without_arrays() } else { held };
    let (has_heap, is_bindless) = (cx.has(Capability::DescriptorHeapEXT), cx.has(Capability::BindlessTextureNV));
    let is_allowed = match inner.op() {
        Op::TypeImage | Op::TypeSampler => has_heap || is_bindless,
        Op::TypeSampledImage => is_bindless,
        _ => true,
    };
    let vuid = if has_heap { "StandaloneSpirv-DescriptorHeapEXT-11482" } else { "StandaloneSpirv-None-04667" };
    ensure!(is_allowed || cx.options.before_hlsl_legalization, member, OPAQUE_MEMBER,
        "in Vulkan, a struct cannot hold {inner}, which is an `{}`", inner.op();
        .vuid(vuid).help("give it a variable of its own"));
    Ok(())
}

/// Runs before the instructions' rules, which take types with different ids to be different.
pub(crate) fn check_unique_types<'v>(cx: &'v Context<'v>, errors: &mut Errors<'v>) {
    use Op::*;
    let may_repeat = |op| {
        matches!(
            op,
            TypeArray | TypeRuntimeArray | TypeNodePayloadArrayAMDX | TypeStruct | TypePointer | TypeUntypedPointerKHR
        )
    };
    let declarations = || cx.program.types().filter(|ty| !may_repeat(ty.op())).filter_map(Type::def);
    // Where no two have the same small hash, as in most modules, nothing needs sorting.
    let mut seen = [0u64; 64];
    let is_new = |def: spirea_spirv::Inst<'_>| {
        let digest = def.args().iter().fold(def.op() as u32, |all, &word| all.rotate_left(9) ^ word);
        let hash = FxBuildHasher.hash_one(digest);
        let slot = &mut seen[(hash >> 58) as usize];
        let bit = 1 << (hash % 64);
        let was_seen = *slot & bit != 0;
        *slot |= bit;
        !was_seen
    };
    if declarations().all(is_new) {
        return;
    }
    let mut keys: Vec<_> = declarations().map(|def| (def.op(), def.args(), def.index())).collect();
    keys.sort_unstable();
    let mut repeated =
        keys.chunk_by(|one, other| one.0 == other.0 && one.1 == other.1).filter(|same| same.len() > 1).peekable();
    let is_waiver =
        |it: spirea_spirv::Inst<'_>| it.op() == Extension && *it.bytes(0) == *b"SPV_VALIDATOR_ignore_type_decl_unique";
    if repeated.peek().is_none() || cx.globals().any(is_waiver) {
        return;
    }
    for same in repeated {
        for repeat in &same[1..] {
            let (first, repeat) = (cx.inst(same[0].2), cx.inst(repeat.2));
            let message = format_args!("{} declares the same type as {}", repeat.result(), first.result());
            errors.push(error(repeat, DUPLICATE_TYPE, message).related(first.place_of_result(), "use this instead"));
        }
    }
}
