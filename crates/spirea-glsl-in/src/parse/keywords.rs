//! What each word means. A keyword that the version and the extensions do not give is a name, or reserved.

use spirea_spirv::grammar::Dim;

use crate::availability::{ALWAYS, Availability, NEVER, since, with};
use crate::extensions::Extension::*;
use crate::operator::Jump;
use crate::qualifiers::{Direction, Flags, Precision, Storage, Vendor};
use crate::syntax::{Generic, QualifierKind, SpirvQualifier};
use crate::types::{Image, ImageClass, Scalar, Tensor, Type};
use crate::version::Version;

#[derive(Clone, Copy, Debug)]
pub(super) enum Word {
    Name,
    Reserved,
    Type(Type),
    Generic(Generic),
    Tensor(Tensor),
    Qualifier(QualifierKind),
    Spirv(SpirvQualifier),
    Jump(Jump),
    Bool(bool),
    Keyword(Keyword),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Keyword {
    AtomicUint,
    Case,
    Default,
    Do,
    Else,
    For,
    If,
    Layout,
    Precision,
    Return,
    SpirvType,
    Struct,
    Switch,
    While,
}

type Meaning = (Word, &'static Availability);

const IMAGES: Availability = since(420, 310).or(&[ARB_shader_image_load_store, ARB_shader_storage_buffer_object]);
const RAY_TRACING: Availability = with(&[EXT_ray_tracing]);
const NV_RAY_TRACING: Availability = with(&[NV_ray_tracing]);
const REORDERING: Availability = with(&[EXT_shader_invocation_reorder]);
const NV_REORDERING: Availability = with(&[NV_shader_invocation_reorder]);
const NV_MESH: Availability = with(&[NV_mesh_shader]);
const INTEGER_MATRICES: Availability = with(&[NV_integer_cooperative_matrix]);
const HEAPS: Availability = with(&[EXT_structured_descriptor_heap]);
const MEMORY_MODEL: Availability = with(&[KHR_memory_scope_semantics]);
const INTRINSICS: Availability = with(&[EXT_spirv_intrinsics]);
const MESH: Availability = with(&[EXT_mesh_shader]);
const TILE_IMAGE: Availability = with(&[EXT_shader_tile_image]);
const TENSORS: Availability = with(&[NV_cooperative_matrix2]);
const DESKTOP: Availability = since(0, NEVER);
pub(crate) const DOUBLE: Availability =
    since(400, NEVER).or(&[ARB_gpu_shader_fp64, ARB_vertex_attrib_64bit, EXT_shader_explicit_arithmetic_types_float64]);
pub(crate) const INT64: Availability = with(&[EXT_shader_explicit_arithmetic_types_int64, ARB_gpu_shader_int64]);

/// What a source needs before `name` is a keyword, if it can be one.
pub(crate) fn keyword_needs(name: &str) -> Option<&'static Availability> {
    Some(meaning(name)).filter(|(word, _)| !matches!(word, Word::Name)).map(|(_, needs)| needs)
}

pub(super) fn meaning(name: &str) -> Meaning {
    match find(name) {
        Some(&(_, word, needs)) => (word, needs),
        None => numeric_type(name).or_else(|| image_type(name)).unwrap_or((Word::Name, &ALWAYS)),
    }
}

type Row = (&'static str, Word, &'static Availability);

const fn keyword(name: &'static str, keyword: Keyword) -> Row {
    (name, Word::Keyword(keyword), &ALWAYS)
}

const fn storage(name: &'static str, storage: Storage, needs: &'static Availability) -> Row {
    (name, Word::Qualifier(QualifierKind::Storage(storage)), needs)
}

const fn flag(name: &'static str, flag: Flags, needs: &'static Availability) -> Row {
    (name, Word::Qualifier(QualifierKind::Flag(flag)), needs)
}

const fn precision(name: &'static str, precision: Precision) -> Row {
    (name, Word::Qualifier(QualifierKind::Precision(precision)), &ALWAYS)
}

const fn reserved(name: &'static str) -> Row {
    (name, Word::Reserved, &ALWAYS)
}

/// All but the types whose names follow a pattern.
static KEYWORDS: &[Row] = &[
    keyword("case", Keyword::Case),
    keyword("default", Keyword::Default),
    keyword("do", Keyword::Do),
    keyword("else", Keyword::Else),
    keyword("for", Keyword::For),
    keyword("if", Keyword::If),
    keyword("layout", Keyword::Layout),
    keyword("precision", Keyword::Precision),
    keyword("return", Keyword::Return),
    keyword("struct", Keyword::Struct),
    keyword("switch", Keyword::Switch),
    keyword("while", Keyword::While),
    keyword("atomic_uint", Keyword::AtomicUint),
    ("true", Word::Bool(true), &ALWAYS),
    ("false", Word::Bool(false), &ALWAYS),
    ("break", Word::Jump(Jump::Break), &ALWAYS),
    ("continue", Word::Jump(Jump::Continue), &ALWAYS),
    ("discard", Word::Jump(Jump::Discard), &ALWAYS),
    ("demote", Word::Jump(Jump::Demote), &with(&[EXT_demote_to_helper_invocation])),
    ("terminateInvocation", Word::Jump(Jump::TerminateInvocation), &with(&[EXT_terminate_invocation])),
    ("terminateRayEXT", Word::Jump(Jump::TerminateRay), &RAY_TRACING),
    ("ignoreIntersectionEXT", Word::Jump(Jump::IgnoreIntersection), &RAY_TRACING),
    storage("in", Storage::Input, &ALWAYS),
    storage("out", Storage::Output, &ALWAYS),
    storage("inout", Storage::Parameter(Direction::InOut), &ALWAYS),
    storage("uniform", Storage::Uniform, &ALWAYS),
    storage("buffer", Storage::Buffer, &since(430, 310).or(&[ARB_shader_storage_buffer_object])),
    storage("shared", Storage::Shared, &ALWAYS),
    storage("taskPayloadSharedEXT", Storage::TaskPayload, &MESH),
    storage("rayPayloadEXT", Storage::RayPayload, &RAY_TRACING),
    storage("rayPayloadInEXT", Storage::IncomingRayPayload, &RAY_TRACING),
    storage("hitAttributeEXT", Storage::HitAttribute, &RAY_TRACING),
    storage("callableDataEXT", Storage::CallableData, &RAY_TRACING),
    storage("callableDataInEXT", Storage::IncomingCallableData, &RAY_TRACING),
    storage("rayPayloadNV", Storage::RayPayload, &NV_RAY_TRACING),
    storage("rayPayloadInNV", Storage::IncomingRayPayload, &NV_RAY_TRACING),
    storage("hitAttributeNV", Storage::HitAttribute, &NV_RAY_TRACING),
    storage("callableDataNV", Storage::CallableData, &NV_RAY_TRACING),
    storage("callableDataInNV", Storage::IncomingCallableData, &NV_RAY_TRACING),
    storage("hitObjectAttributeEXT", Storage::HitObjectAttribute(Vendor::Ext), &REORDERING),
    storage("hitObjectAttributeNV", Storage::HitObjectAttribute(Vendor::Nv), &NV_REORDERING),
    storage("resourceheap", Storage::ResourceHeap, &HEAPS),
    storage("samplerheap", Storage::SamplerHeap, &HEAPS),
    storage("tileImageEXT", Storage::TileImage, &TILE_IMAGE),
    storage("spirv_by_reference", Storage::Parameter(Direction::Reference), &INTRINSICS),
    storage("spirv_literal", Storage::Parameter(Direction::Literal), &INTRINSICS),
    ("attribute", Word::Qualifier(QualifierKind::Attribute), &ALWAYS),
    ("varying", Word::Qualifier(QualifierKind::Varying), &ALWAYS),
    ("subroutine", Word::Qualifier(QualifierKind::Subroutine), &ALWAYS),
    flag("const", Flags::CONST, &ALWAYS),
    flag("invariant", Flags::INVARIANT, &ALWAYS),
    flag("precise", Flags::PRECISE, &since(400, 320).or(&[EXT_gpu_shader5, OES_gpu_shader5, ARB_gpu_shader5])),
    flag("nonuniformEXT", Flags::NON_UNIFORM, &with(&[EXT_nonuniform_qualifier])),
    flag("smooth", Flags::SMOOTH, &ALWAYS),
    flag("flat", Flags::FLAT, &ALWAYS),
    flag("noperspective", Flags::NO_PERSPECTIVE, &DESKTOP.or(&[NV_shader_noperspective_interpolation])),
    flag("pervertexEXT", Flags::PER_VERTEX, &with(&[EXT_fragment_shader_barycentric])),
    flag("pervertexNV", Flags::PER_VERTEX, &with(&[NV_fragment_shader_barycentric])),
    flag("__explicitInterpAMD", Flags::EXPLICIT, &with(&[AMD_shader_explicit_vertex_parameter])),
    flag("centroid", Flags::CENTROID, &ALWAYS),
    flag("sample", Flags::SAMPLE, &since(400, 320).or(&[OES_shader_multisample_interpolation, ARB_gpu_shader5])),
    flag(
        "patch",
        Flags::PATCH,
        &since(400, 320).or(&[EXT_tessellation_shader, OES_tessellation_shader, ARB_tessellation_shader]),
    ),
    flag("perprimitiveEXT", Flags::PER_PRIMITIVE, &MESH),
    flag("perprimitiveNV", Flags::PER_PRIMITIVE, &NV_MESH),
    flag("perviewNV", Flags::PER_VIEW, &NV_MESH),
    flag("taskNV", Flags::PER_TASK, &NV_MESH),
    flag("coherent", Flags::COHERENT, &IMAGES),
    flag("devicecoherent", Flags::DEVICE_COHERENT, &MEMORY_MODEL),
    flag("queuefamilycoherent", Flags::QUEUE_FAMILY_COHERENT, &MEMORY_MODEL),
    flag("workgroupcoherent", Flags::WORKGROUP_COHERENT, &MEMORY_MODEL),
    flag("subgroupcoherent", Flags::SUBGROUP_COHERENT, &MEMORY_MODEL),
    flag("shadercallcoherent", Flags::SHADER_CALL_COHERENT, &RAY_TRACING),
    flag("nonprivate", Flags::NON_PRIVATE, &MEMORY_MODEL),
    flag("volatile", Flags::VOLATILE, &IMAGES),
    flag("restrict", Flags::RESTRICT, &IMAGES),
    flag("readonly", Flags::READ_ONLY, &IMAGES),
    flag("writeonly", Flags::WRITE_ONLY, &IMAGES),
    flag("nontemporal", Flags::NON_TEMPORAL, &with(&[EXT_nontemporal_keyword])),
    precision("lowp", Precision::Low),
    precision("mediump", Precision::Medium),
    precision("highp", Precision::High),
    ("spirv_decorate", Word::Spirv(SpirvQualifier::Decorate), &INTRINSICS),
    ("spirv_decorate_string", Word::Spirv(SpirvQualifier::Decorate), &INTRINSICS),
    ("spirv_decorate_id", Word::Spirv(SpirvQualifier::DecorateId), &INTRINSICS),
    ("spirv_storage_class", Word::Spirv(SpirvQualifier::StorageClass), &INTRINSICS),
    ("spirv_instruction", Word::Spirv(SpirvQualifier::Instruction), &INTRINSICS),
    ("spirv_execution_mode", Word::Spirv(SpirvQualifier::Mode), &INTRINSICS),
    ("spirv_execution_mode_id", Word::Spirv(SpirvQualifier::ModeId), &INTRINSICS),
    ("spirv_type", Word::Keyword(Keyword::SpirvType), &INTRINSICS),
    ("void", Word::Type(Type::Void), &ALWAYS),
    ("bool", Word::Type(Type::BOOL), &ALWAYS),
    ("int", Word::Type(Type::INT), &ALWAYS),
    ("uint", Word::Type(Type::UINT), &ALWAYS),
    ("float", Word::Type(Type::FLOAT), &ALWAYS),
    ("double", Word::Type(Type::Scalar(Scalar::F64)), &DOUBLE),
    ("sampler", Word::Type(Type::Sampler { is_shadow: false }), &ALWAYS),
    ("samplerShadow", Word::Type(Type::Sampler { is_shadow: true }), &ALWAYS),
    (
        "accelerationStructureEXT",
        Word::Type(Type::AccelerationStructure),
        &with(&[EXT_ray_tracing, EXT_ray_query, NV_displacement_micromap]),
    ),
    ("accelerationStructureNV", Word::Type(Type::AccelerationStructure), &NV_RAY_TRACING),
    ("hitObjectEXT", Word::Type(Type::HitObject(Vendor::Ext)), &REORDERING),
    ("hitObjectNV", Word::Type(Type::HitObject(Vendor::Nv)), &NV_REORDERING),
    ("rayQueryEXT", Word::Type(Type::RayQuery), &with(&[EXT_ray_query])),
    ("vector", Word::Generic(Generic::Vector), &with(&[EXT_long_vector])),
    ("coopmat", Word::Generic(Generic::CooperativeMatrix), &with(&[KHR_cooperative_matrix])),
    ("fcoopmatNV", Word::Generic(Generic::MatrixOf(Scalar::F32)), &with(&[NV_cooperative_matrix])),
    ("icoopmatNV", Word::Generic(Generic::MatrixOf(Scalar::I32)), &INTEGER_MATRICES),
    ("ucoopmatNV", Word::Generic(Generic::MatrixOf(Scalar::U32)), &INTEGER_MATRICES),
    ("coopvecNV", Word::Generic(Generic::CooperativeVector), &with(&[NV_cooperative_vector])),
    ("tensorARM", Word::Generic(Generic::StorageTensor), &with(&[ARM_tensors])),
    ("tensorLayoutNV", Word::Tensor(Tensor::Layout), &TENSORS),
    ("tensorViewNV", Word::Tensor(Tensor::View), &TENSORS),
    reserved("active"),
    reserved("asm"),
    reserved("cast"),
    reserved("class"),
    reserved("common"),
    reserved("enum"),
    reserved("extern"),
    reserved("external"),
    reserved("filter"),
    reserved("fixed"),
    reserved("fvec2"),
    reserved("fvec3"),
    reserved("fvec4"),
    reserved("goto"),
    reserved("half"),
    reserved("hvec2"),
    reserved("hvec3"),
    reserved("hvec4"),
    reserved("inline"),
    reserved("input"),
    reserved("interface"),
    reserved("long"),
    reserved("namespace"),
    reserved("noinline"),
    reserved("output"),
    reserved("partition"),
    reserved("public"),
    reserved("sampler3DRect"),
    reserved("short"),
    reserved("sizeof"),
    reserved("static"),
    reserved("superp"),
    reserved("template"),
    reserved("this"),
    reserved("typedef"),
    reserved("union"),
    reserved("unsigned"),
    reserved("using"),
    ("resource", Word::Reserved, &since(420, 310)),
];

const SLOTS: usize = 2048;
const VACANT: u8 = u8::MAX;

/// A hash table of indices into [`KEYWORDS`], with linear probing. It is sparse, so most names find a vacant slot.
static BY_NAME: [u8; SLOTS] = {
    assert!(KEYWORDS.len() < VACANT as usize);
    let mut slots = [VACANT; SLOTS];
    let mut index = 0;
    while index < KEYWORDS.len() {
        let mut slot = first_slot(KEYWORDS[index].0);
        while slots[slot] != VACANT {
            slot = (slot + 1) % SLOTS;
        }
        slots[slot] = index as u8;
        index += 1;
    }
    slots
};

/// A hash that takes no loop: of the length, and the first, middle and last bytes.
const fn first_slot(name: &str) -> usize {
    const ODD: u32 = 0x9e37_79b9;
    let bytes = name.as_bytes();
    let (Some(&first), Some(&last)) = (bytes.first(), bytes.last()) else { return 0 };
    let sample = u32::from_le_bytes([first, bytes[bytes.len() / 2], last, bytes.len() as u8]);
    (sample.wrapping_mul(ODD) >> (u32::BITS - SLOTS.ilog2())) as usize
}

fn find(name: &str) -> Option<&'static Row> {
    let mut candidates = (first_slot(name)..).map_while(|slot| KEYWORDS.get(usize::from(BY_NAME[slot % SLOTS])));
    candidates.find(|row| row.0 == name)
}

/// What a keyword is where the version and the extensions do not give it.
pub(super) fn when_unavailable(name: &str, word: &Word, version: Version) -> &'static Word {
    let is_reserved = match (name, word) {
        ("volatile", _) => true,
        ("noperspective" | "patch" | "precise" | "sample", _) => version.is_es(),
        (_, Word::Type(Type::Image(image))) => image.texel.bits() == 32 && image.dim != Dim::TileImageDataEXT,
        _ => false,
    };
    if is_reserved { &Word::Reserved } else { &Word::Name }
}

fn numeric_type(name: &str) -> Option<Meaning> {
    let size = |digit: u8| digit - b'0';
    let (prefix, shape) = match name.as_bytes() {
        [prefix @ .., b'v', b'e', b'c', count @ b'2'..=b'4'] => {
            (prefix, Type::vector(Scalar::F32, size(*count).into()))
        }
        [prefix @ .., b'm', b'a', b't', columns @ b'2'..=b'4', b'x', rows @ b'2'..=b'4']
        | [prefix @ .., b'm', b'a', b't', columns @ rows @ b'2'..=b'4'] => {
            (prefix, Type::Matrix { scalar: Scalar::F32, columns: size(*columns), rows: size(*rows) })
        }
        sized @ [.., b'_', b't'] => (sized, Type::FLOAT),
        _ => return None,
    };
    if prefix.is_empty() {
        return Some((Word::Type(shape), &ALWAYS));
    }
    let spelling = |scalar: Scalar| if shape.is_scalar() { scalar.name() } else { scalar.prefix() };
    let (scalar, needs) = match Scalar::ALL.iter().find(|&&scalar| spelling(scalar).as_bytes() == prefix) {
        Some(&scalar) => (scalar, scalar_needs(scalar, shape.is_matrix())),
        None => {
            let alias = ALIASES.iter().find(|it| if shape.is_scalar() { it.0 } else { it.1 }.as_bytes() == prefix)?;
            (alias.2, &alias.3)
        }
    };
    let exists = !shape.is_matrix() || matches!(scalar, Scalar::F16 | Scalar::F32 | Scalar::F64);
    exists.then_some((Word::Type(shape.with_scalar(scalar)), needs))
}

/// Other names and prefixes of the basic types.
static ALIASES: [(&str, &str, Scalar, Availability); 4] = [
    ("int32_t", "i32", Scalar::I32, with(&[EXT_shader_explicit_arithmetic_types_int32])),
    ("uint32_t", "u32", Scalar::U32, with(&[EXT_shader_explicit_arithmetic_types_int32])),
    ("float32_t", "f32", Scalar::F32, with(&[EXT_shader_explicit_arithmetic_types_float32])),
    ("float64_t", "f64", Scalar::F64, with(&[EXT_shader_explicit_arithmetic_types_float64])),
];

/// What it takes to compute with a type of 8 or 16 bits, which storing it does not.
pub(crate) const INT8: Availability = with(&[EXT_shader_explicit_arithmetic_types_int8]);
pub(crate) const INT16: Availability = with(&[EXT_shader_explicit_arithmetic_types_int16, AMD_gpu_shader_int16]);
pub(crate) const FLOAT16: Availability =
    with(&[EXT_shader_explicit_arithmetic_types_float16, AMD_gpu_shader_half_float]);

fn scalar_needs(scalar: Scalar, is_matrix: bool) -> &'static Availability {
    use Scalar::*;
    match scalar {
        Bool | I32 | U32 | F32 => &ALWAYS,
        I8 | U8 => &const { with(&[EXT_shader_explicit_arithmetic_types_int8, EXT_shader_8bit_storage]) },
        I16 | U16 => {
            &const { with(&[EXT_shader_explicit_arithmetic_types_int16, EXT_shader_16bit_storage, AMD_gpu_shader_int16]) }
        }
        I64 | U64 => &INT64,
        F16 if is_matrix => &FLOAT16,
        F16 => {
            &const {
                with(&[
                    EXT_shader_explicit_arithmetic_types_float16,
                    EXT_shader_16bit_storage,
                    AMD_gpu_shader_half_float,
                ])
            }
        }
        F64 => &DOUBLE,
        BF16 => &const { with(&[EXT_bfloat16]) },
        E5M2 => &const { with(&[EXT_float_e5m2]) },
        E4M3 => &const { with(&[EXT_float_e4m3]) },
        E3M2 => &const { with(&[EXT_float_e3m2]) },
        E2M3 => &const { with(&[EXT_float_e2m3]) },
        E2M1 => &const { with(&[EXT_float_e2m1]) },
        UE8M0 => &const { with(&[EXT_float_ue8m0]) },
        MxInt8 => &const { with(&[EXT_float_mxint8]) },
    }
}

fn image_type(name: &str) -> Option<Meaning> {
    let image = Image::parse(name)?;
    let is_storage = image.class == ImageClass::Storage;
    let needs = match image.dim {
        _ if image.texel.bits() == 64 => &const { with(&[EXT_shader_image_int64]) },
        _ if image.texel == Scalar::F16 => &const { with(&[AMD_gpu_shader_half_float_fetch]) },
        Dim::TileImageDataEXT => &TILE_IMAGE,
        Dim::Dim1D | Dim::Rect => &DESKTOP,
        Dim::Dim2D if image.is_multisampled && is_storage => &DESKTOP,
        Dim::Dim2D if image.is_multisampled && image.is_arrayed => {
            &const { since(150, 320).or(&[OES_texture_storage_multisample_2d_array, ARB_texture_multisample]) }
        }
        Dim::Dim2D if image.is_multisampled => &const { since(150, 0).or(&[ARB_texture_multisample]) },
        Dim::Buffer => &const { since(0, 320).or(&[EXT_texture_buffer, OES_texture_buffer]) },
        Dim::Cube if image.is_arrayed => {
            &const {
                since(400, 320).or(&[
                    EXT_texture_cube_map_array,
                    OES_texture_cube_map_array,
                    ARB_texture_cube_map_array,
                ])
            }
        }
        _ if is_storage => &IMAGES,
        _ => &ALWAYS,
    };
    Some((Word::Type(Type::Image(image)), needs))
}
