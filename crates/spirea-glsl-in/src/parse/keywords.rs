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
    let keyword = |keyword| (Word::Keyword(keyword), &ALWAYS);
    let storage = |storage, needs| (Word::Qualifier(QualifierKind::Storage(storage)), needs);
    let flag = |flag, needs| (Word::Qualifier(QualifierKind::Flag(flag)), needs);
    let precision = |precision| (Word::Qualifier(QualifierKind::Precision(precision)), &ALWAYS);
    match name {
        "case" => keyword(Keyword::Case),
        "default" => keyword(Keyword::Default),
        "do" => keyword(Keyword::Do),
        "else" => keyword(Keyword::Else),
        "for" => keyword(Keyword::For),
        "if" => keyword(Keyword::If),
        "layout" => keyword(Keyword::Layout),
        "precision" => keyword(Keyword::Precision),
        "return" => keyword(Keyword::Return),
        "struct" => keyword(Keyword::Struct),
        "switch" => keyword(Keyword::Switch),
        "while" => keyword(Keyword::While),
        "atomic_uint" => keyword(Keyword::AtomicUint),
        "true" => (Word::Bool(true), &ALWAYS),
        "false" => (Word::Bool(false), &ALWAYS),

        "break" => (Word::Jump(Jump::Break), &ALWAYS),
        "continue" => (Word::Jump(Jump::Continue), &ALWAYS),
        "discard" => (Word::Jump(Jump::Discard), &ALWAYS),
        "demote" => (Word::Jump(Jump::Demote), &const { with(&[EXT_demote_to_helper_invocation]) }),
        "terminateInvocation" => (Word::Jump(Jump::TerminateInvocation), &const { with(&[EXT_terminate_invocation]) }),
        "terminateRayEXT" => (Word::Jump(Jump::TerminateRay), &RAY_TRACING),
        "ignoreIntersectionEXT" => (Word::Jump(Jump::IgnoreIntersection), &RAY_TRACING),

        "in" => storage(Storage::Input, &ALWAYS),
        "out" => storage(Storage::Output, &ALWAYS),
        "inout" => storage(Storage::Parameter(Direction::InOut), &ALWAYS),
        "uniform" => storage(Storage::Uniform, &ALWAYS),
        "buffer" => storage(Storage::Buffer, &const { since(430, 310).or(&[ARB_shader_storage_buffer_object]) }),
        "shared" => storage(Storage::Shared, &ALWAYS),
        "taskPayloadSharedEXT" => storage(Storage::TaskPayload, &MESH),
        "rayPayloadEXT" => storage(Storage::RayPayload, &RAY_TRACING),
        "rayPayloadInEXT" => storage(Storage::IncomingRayPayload, &RAY_TRACING),
        "hitAttributeEXT" => storage(Storage::HitAttribute, &RAY_TRACING),
        "callableDataEXT" => storage(Storage::CallableData, &RAY_TRACING),
        "callableDataInEXT" => storage(Storage::IncomingCallableData, &RAY_TRACING),
        "rayPayloadNV" => storage(Storage::RayPayload, &NV_RAY_TRACING),
        "rayPayloadInNV" => storage(Storage::IncomingRayPayload, &NV_RAY_TRACING),
        "hitAttributeNV" => storage(Storage::HitAttribute, &NV_RAY_TRACING),
        "callableDataNV" => storage(Storage::CallableData, &NV_RAY_TRACING),
        "callableDataInNV" => storage(Storage::IncomingCallableData, &NV_RAY_TRACING),
        "hitObjectAttributeEXT" => storage(Storage::HitObjectAttribute(Vendor::Ext), &REORDERING),
        "hitObjectAttributeNV" => storage(Storage::HitObjectAttribute(Vendor::Nv), &NV_REORDERING),
        "resourceheap" => storage(Storage::ResourceHeap, &HEAPS),
        "samplerheap" => storage(Storage::SamplerHeap, &HEAPS),
        "tileImageEXT" => storage(Storage::TileImage, &TILE_IMAGE),
        "spirv_by_reference" => storage(Storage::Parameter(Direction::Reference), &INTRINSICS),
        "spirv_literal" => storage(Storage::Parameter(Direction::Literal), &INTRINSICS),
        "attribute" => (Word::Qualifier(QualifierKind::Attribute), &ALWAYS),
        "varying" => (Word::Qualifier(QualifierKind::Varying), &ALWAYS),
        "subroutine" => (Word::Qualifier(QualifierKind::Subroutine), &ALWAYS),

        "const" => flag(Flags::CONST, &ALWAYS),
        "invariant" => flag(Flags::INVARIANT, &ALWAYS),
        "precise" => {
            flag(Flags::PRECISE, &const { since(400, 320).or(&[EXT_gpu_shader5, OES_gpu_shader5, ARB_gpu_shader5]) })
        }
        "nonuniformEXT" => flag(Flags::NON_UNIFORM, &const { with(&[EXT_nonuniform_qualifier]) }),
        "smooth" => flag(Flags::SMOOTH, &ALWAYS),
        "flat" => flag(Flags::FLAT, &ALWAYS),
        "noperspective" => flag(Flags::NO_PERSPECTIVE, &const { DESKTOP.or(&[NV_shader_noperspective_interpolation]) }),
        "pervertexEXT" => flag(Flags::PER_VERTEX, &const { with(&[EXT_fragment_shader_barycentric]) }),

        "pervertexNV" => flag(Flags::PER_VERTEX, &const { with(&[NV_fragment_shader_barycentric]) }),
        "__explicitInterpAMD" => flag(Flags::EXPLICIT, &const { with(&[AMD_shader_explicit_vertex_parameter]) }),
        "centroid" => flag(Flags::CENTROID, &ALWAYS),
        "sample" => {
            flag(Flags::SAMPLE, &const { since(400, 320).or(&[OES_shader_multisample_interpolation, ARB_gpu_shader5]) })
        }
        "patch" => flag(
            Flags::PATCH,
            &const { since(400, 320).or(&[EXT_tessellation_shader, OES_tessellation_shader, ARB_tessellation_shader]) },
        ),
        "perprimitiveEXT" => flag(Flags::PER_PRIMITIVE, &MESH),
        "perprimitiveNV" => flag(Flags::PER_PRIMITIVE, &NV_MESH),
        "perviewNV" => flag(Flags::PER_VIEW, &NV_MESH),
        "taskNV" => flag(Flags::PER_TASK, &NV_MESH),
        "coherent" => flag(Flags::COHERENT, &IMAGES),
        "devicecoherent" => flag(Flags::DEVICE_COHERENT, &MEMORY_MODEL),
        "queuefamilycoherent" => flag(Flags::QUEUE_FAMILY_COHERENT, &MEMORY_MODEL),
        "workgroupcoherent" => flag(Flags::WORKGROUP_COHERENT, &MEMORY_MODEL),
        "subgroupcoherent" => flag(Flags::SUBGROUP_COHERENT, &MEMORY_MODEL),
        "shadercallcoherent" => flag(Flags::SHADER_CALL_COHERENT, &RAY_TRACING),
        "nonprivate" => flag(Flags::NON_PRIVATE, &MEMORY_MODEL),
        "volatile" => flag(Flags::VOLATILE, &IMAGES),
        "restrict" => flag(Flags::RESTRICT, &IMAGES),
        "readonly" => flag(Flags::READ_ONLY, &IMAGES),
        "writeonly" => flag(Flags::WRITE_ONLY, &IMAGES),
        "nontemporal" => flag(Flags::NON_TEMPORAL, &const { with(&[EXT_nontemporal_keyword]) }),
        "lowp" => precision(Precision::Low),
        "mediump" => precision(Precision::Medium),
        "highp" => precision(Precision::High),

        "spirv_decorate" | "spirv_decorate_string" => (Word::Spirv(SpirvQualifier::Decorate), &INTRINSICS),
        "spirv_decorate_id" => (Word::Spirv(SpirvQualifier::DecorateId), &INTRINSICS),
        "spirv_storage_class" => (Word::Spirv(SpirvQualifier::StorageClass), &INTRINSICS),
        "spirv_instruction" => (Word::Spirv(SpirvQualifier::Instruction), &INTRINSICS),
        "spirv_execution_mode" => (Word::Spirv(SpirvQualifier::Mode), &INTRINSICS),
        "spirv_execution_mode_id" => (Word::Spirv(SpirvQualifier::ModeId), &INTRINSICS),
        "spirv_type" => (Word::Keyword(Keyword::SpirvType), &INTRINSICS),

        "void" => (Word::Type(Type::Void), &ALWAYS),
        "bool" => (Word::Type(Type::BOOL), &ALWAYS),
        "int" => (Word::Type(Type::INT), &ALWAYS),
        "uint" => (Word::Type(Type::UINT), &ALWAYS),
        "float" => (Word::Type(Type::FLOAT), &ALWAYS),
        "double" => (Word::Type(Type::Scalar(Scalar::F64)), &DOUBLE),
        "sampler" => (Word::Type(Type::Sampler { is_shadow: false }), &ALWAYS),
        "samplerShadow" => (Word::Type(Type::Sampler { is_shadow: true }), &ALWAYS),
        "accelerationStructureEXT" => (
            Word::Type(Type::AccelerationStructure),
            &const { with(&[EXT_ray_tracing, EXT_ray_query, NV_displacement_micromap]) },
        ),
        "accelerationStructureNV" => (Word::Type(Type::AccelerationStructure), &NV_RAY_TRACING),
        "hitObjectEXT" => (Word::Type(Type::HitObject(Vendor::Ext)), &REORDERING),
        "hitObjectNV" => (Word::Type(Type::HitObject(Vendor::Nv)), &NV_REORDERING),
        "rayQueryEXT" => (Word::Type(Type::RayQuery), &const { with(&[EXT_ray_query]) }),
        "vector" => (Word::Generic(Generic::Vector), &const { with(&[EXT_long_vector]) }),
        "coopmat" => (Word::Generic(Generic::CooperativeMatrix), &const { with(&[KHR_cooperative_matrix]) }),
        "fcoopmatNV" => (Word::Generic(Generic::MatrixOf(Scalar::F32)), &const { with(&[NV_cooperative_matrix]) }),
        "icoopmatNV" => (Word::Generic(Generic::MatrixOf(Scalar::I32)), &INTEGER_MATRICES),
        "ucoopmatNV" => (Word::Generic(Generic::MatrixOf(Scalar::U32)), &INTEGER_MATRICES),
        "coopvecNV" => (Word::Generic(Generic::CooperativeVector), &const { with(&[NV_cooperative_vector]) }),
        "tensorARM" => (Word::Generic(Generic::StorageTensor), &const { with(&[ARM_tensors]) }),
        "tensorLayoutNV" => (Word::Tensor(Tensor::Layout), &TENSORS),
        "tensorViewNV" => (Word::Tensor(Tensor::View), &TENSORS),

        "active" | "asm" | "cast" | "class" | "common" | "enum" | "extern" | "external" | "filter" | "fixed"
        | "fvec2" | "fvec3" | "fvec4" | "goto" | "half" | "hvec2" | "hvec3" | "hvec4" | "inline" | "input"
        | "interface" | "long" | "namespace" | "noinline" | "output" | "partition" | "public" | "sampler3DRect"
        | "short" | "sizeof" | "static" | "superp" | "template" | "this" | "typedef" | "union" | "unsigned"
        | "using" => (Word::Reserved, &ALWAYS),
        "resource" => (Word::Reserved, &const { since(420, 310) }),

        _ => numeric_type(name).or_else(|| image_type(name)).unwrap_or((Word::Name, &ALWAYS)),
    }
}

/// What a keyword is where the version and the extensions do not give it.
pub(super) fn when_unavailable(name: &str, word: &Word, version: Version) -> &'static Word {
    let is_reserved = match (name, word) {
        ("volatile", _) => true,
        ("noperspective" | "patch" | "precise" | "sample", _) => version.is_es(),
        (_, Word::Type(Type::Image(image))) => image.texel.bits() != 64 && image.dim != Dim::TileImageDataEXT,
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
