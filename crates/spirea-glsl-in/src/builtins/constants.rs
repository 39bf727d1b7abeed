//! The table of constants.

use super::shorthand::{INT, IVEC3, UINT};
use crate::availability::{ALWAYS, Availability, NEVER, since, with};
use crate::extensions::Extension::*;
use crate::types::Type;

#[derive(Debug)]
pub(crate) struct Constant {
    pub name: &'static str,
    /// An integer scalar or vector.
    pub ty: Type,
    pub value: &'static [i64],
    pub availability: Availability,
}

const fn int(name: &'static str, value: &'static [i64], availability: Availability) -> Constant {
    Constant { name, ty: if value.len() == 1 { INT } else { IVEC3 }, value, availability }
}

const fn uint(name: &'static str, value: &'static [i64], availability: Availability) -> Constant {
    Constant { name, ty: UINT, value, availability }
}

const DESKTOP: Availability = since(0, NEVER);
const COMPUTE: Availability = since(420, 310).or(&[ARB_compute_shader]);
const MEMORY_MODEL: Availability = with(&[KHR_memory_scope_semantics, KHR_cooperative_matrix]);
const RAYS: Availability = with(&[EXT_ray_tracing, EXT_ray_query]);
const CULLING: Availability = with(&[EXT_ray_flags_primitive_culling]);
const SHADING_RATE: Availability = with(&[EXT_fragment_shading_rate]);
const MATRICES: Availability = with(&[KHR_cooperative_matrix]);
const MATRICES_2: Availability = with(&[NV_cooperative_matrix2]);

pub(super) static CONSTANTS: &[Constant] = &[
    // The device is not known, so the limits are the ones that Vulkan shaders are usually compiled with.
    int("gl_MaxVertexAttribs", &[64], ALWAYS),
    int("gl_MaxVertexTextureImageUnits", &[32], ALWAYS),
    int("gl_MaxCombinedTextureImageUnits", &[80], ALWAYS),
    int("gl_MaxTextureImageUnits", &[32], ALWAYS),
    int("gl_MaxDrawBuffers", &[32], ALWAYS),
    int("gl_MinProgramTexelOffset", &[-8], ALWAYS),
    int("gl_MaxProgramTexelOffset", &[7], ALWAYS),
    int("gl_MaxVertexUniformComponents", &[4096], DESKTOP),
    int("gl_MaxFragmentUniformComponents", &[4096], DESKTOP),
    int("gl_MaxVaryingFloats", &[64], DESKTOP),
    int("gl_MaxVaryingComponents", &[60], DESKTOP),
    int("gl_MaxVertexOutputComponents", &[64], DESKTOP),
    int("gl_MaxFragmentInputComponents", &[128], DESKTOP),
    int("gl_MaxClipDistances", &[8], DESKTOP),
    int("gl_MaxGeometryVaryingComponents", &[64], DESKTOP),
    int("gl_MaxViewports", &[16], DESKTOP),
    int("gl_MaxVertexUniformVectors", &[128], since(410, 0)),
    int("gl_MaxFragmentUniformVectors", &[16], since(410, 0)),
    int("gl_MaxVaryingVectors", &[8], since(410, 0)),
    int("gl_MaxVertexOutputVectors", &[16], since(NEVER, 0)),
    int("gl_MaxFragmentInputVectors", &[15], since(NEVER, 0)),
    int("gl_MaxGeometryInputComponents", &[64], ALWAYS),
    int("gl_MaxGeometryOutputComponents", &[128], ALWAYS),
    int("gl_MaxGeometryTextureImageUnits", &[16], ALWAYS),
    int("gl_MaxGeometryOutputVertices", &[256], ALWAYS),
    int("gl_MaxGeometryTotalOutputComponents", &[1024], ALWAYS),
    int("gl_MaxGeometryUniformComponents", &[1024], ALWAYS),
    int("gl_MaxTessControlInputComponents", &[128], ALWAYS),
    int("gl_MaxTessControlOutputComponents", &[128], ALWAYS),
    int("gl_MaxTessControlTextureImageUnits", &[16], ALWAYS),
    int("gl_MaxTessControlUniformComponents", &[1024], ALWAYS),
    int("gl_MaxTessControlTotalOutputComponents", &[4096], ALWAYS),
    int("gl_MaxTessEvaluationInputComponents", &[128], ALWAYS),
    int("gl_MaxTessEvaluationOutputComponents", &[128], ALWAYS),
    int("gl_MaxTessEvaluationTextureImageUnits", &[16], ALWAYS),
    int("gl_MaxTessEvaluationUniformComponents", &[1024], ALWAYS),
    int("gl_MaxTessPatchComponents", &[120], ALWAYS),
    int("gl_MaxPatchVertices", &[32], ALWAYS),
    int("gl_MaxTessGenLevel", &[64], ALWAYS),
    int("gl_MaxComputeImageUniforms", &[8], ALWAYS),
    int("gl_MaxImageUnits", &[8], ALWAYS),
    int("gl_MaxCombinedShaderOutputResources", &[8], ALWAYS),
    int("gl_MaxVertexImageUniforms", &[0], ALWAYS),
    int("gl_MaxTessControlImageUniforms", &[0], ALWAYS),
    int("gl_MaxTessEvaluationImageUniforms", &[0], ALWAYS),
    int("gl_MaxGeometryImageUniforms", &[0], ALWAYS),
    int("gl_MaxFragmentImageUniforms", &[8], ALWAYS),
    int("gl_MaxCombinedImageUniforms", &[8], ALWAYS),
    int("gl_MaxImageSamples", &[0], DESKTOP),
    int("gl_MaxCombinedImageUnitsAndFragmentOutputs", &[8], DESKTOP),
    int("gl_MaxComputeUniformComponents", &[1024], COMPUTE),
    int("gl_MaxComputeTextureImageUnits", &[16], COMPUTE),
    int("gl_MaxComputeAtomicCounters", &[8], since(420, 310)),
    int("gl_MaxComputeAtomicCounterBuffers", &[1], since(420, 310)),
    int("gl_MaxVertexAtomicCounters", &[0], since(420, 310)),
    int("gl_MaxTessControlAtomicCounters", &[0], since(420, 310)),
    int("gl_MaxTessEvaluationAtomicCounters", &[0], since(420, 310)),
    int("gl_MaxGeometryAtomicCounters", &[0], since(420, 310)),
    int("gl_MaxFragmentAtomicCounters", &[8], since(420, 310)),
    int("gl_MaxCombinedAtomicCounters", &[8], since(420, 310)),
    int("gl_MaxAtomicCounterBindings", &[1], since(420, 310)),
    int("gl_MaxVertexAtomicCounterBuffers", &[0], since(420, 310)),
    int("gl_MaxTessControlAtomicCounterBuffers", &[0], since(420, 310)),
    int("gl_MaxTessEvaluationAtomicCounterBuffers", &[0], since(420, 310)),
    int("gl_MaxGeometryAtomicCounterBuffers", &[0], since(420, 310)),
    int("gl_MaxFragmentAtomicCounterBuffers", &[1], since(420, 310)),
    int("gl_MaxCombinedAtomicCounterBuffers", &[1], since(420, 310)),
    int("gl_MaxAtomicCounterBufferSize", &[16384], since(420, 310)),
    int("gl_MaxTransformFeedbackBuffers", &[4], since(440, NEVER).or(&[ARB_enhanced_layouts])),
    int("gl_MaxTransformFeedbackInterleavedComponents", &[64], since(440, NEVER).or(&[ARB_enhanced_layouts])),
    int("gl_MaxCullDistances", &[8], since(450, NEVER)),
    int("gl_MaxCombinedClipAndCullDistances", &[8], since(450, NEVER)),
    int("gl_MaxSamples", &[4], since(450, 310)),
    int("gl_MaxDualSourceDrawBuffersEXT", &[1], with(&[EXT_blend_func_extended])),
    int("gl_MaxComputeWorkGroupCount", &[65535, 65535, 65535], COMPUTE),
    int("gl_MaxComputeWorkGroupSize", &[1024, 1024, 64], COMPUTE),
    // The arguments of functions, whose values are SPIR-V's.
    int("gl_ScopeDevice", &[1], MEMORY_MODEL),
    int("gl_ScopeWorkgroup", &[2], MEMORY_MODEL),
    int("gl_ScopeSubgroup", &[3], MEMORY_MODEL),
    int("gl_ScopeInvocation", &[4], MEMORY_MODEL),
    int("gl_ScopeQueueFamily", &[5], MEMORY_MODEL),
    int("gl_ScopeShaderCallEXT", &[6], with(&[KHR_memory_scope_semantics, EXT_ray_tracing])),
    int("gl_SemanticsRelaxed", &[0], MEMORY_MODEL),
    int("gl_SemanticsAcquire", &[0x2], MEMORY_MODEL),
    int("gl_SemanticsRelease", &[0x4], MEMORY_MODEL),
    int("gl_SemanticsAcquireRelease", &[0x8], MEMORY_MODEL),
    int("gl_SemanticsMakeAvailable", &[0x2000], MEMORY_MODEL),
    int("gl_SemanticsMakeVisible", &[0x4000], MEMORY_MODEL),
    int("gl_SemanticsVolatile", &[0x8000], MEMORY_MODEL),
    int("gl_StorageSemanticsNone", &[0], MEMORY_MODEL),
    int("gl_StorageSemanticsBuffer", &[0x40], MEMORY_MODEL),
    int("gl_StorageSemanticsShared", &[0x100], MEMORY_MODEL),
    int("gl_StorageSemanticsImage", &[0x800], MEMORY_MODEL),
    int("gl_StorageSemanticsOutput", &[0x1000], MEMORY_MODEL),
    uint("gl_RayFlagsNoneEXT", &[0], RAYS),
    uint("gl_RayFlagsOpaqueEXT", &[1], RAYS),
    uint("gl_RayFlagsNoOpaqueEXT", &[2], RAYS),
    uint("gl_RayFlagsTerminateOnFirstHitEXT", &[4], RAYS),
    uint("gl_RayFlagsSkipClosestHitShaderEXT", &[8], RAYS),
    uint("gl_RayFlagsCullBackFacingTrianglesEXT", &[16], RAYS),
    uint("gl_RayFlagsCullFrontFacingTrianglesEXT", &[32], RAYS),
    uint("gl_RayFlagsCullOpaqueEXT", &[64], RAYS),
    uint("gl_RayFlagsCullNoOpaqueEXT", &[128], RAYS),
    uint("gl_RayFlagsSkipTrianglesEXT", &[256], CULLING),
    uint("gl_RayFlagsSkipAABBEXT", &[512], CULLING),
    uint("gl_RayFlagsForceOpacityMicromap2StateEXT", &[1024], with(&[EXT_opacity_micromap])),
    uint("gl_HitKindFrontFacingTriangleEXT", &[0xfe], RAYS),
    uint("gl_HitKindBackFacingTriangleEXT", &[0xff], RAYS),
    uint("gl_RayQueryCommittedIntersectionNoneEXT", &[0], RAYS),
    uint("gl_RayQueryCommittedIntersectionTriangleEXT", &[1], RAYS),
    uint("gl_RayQueryCommittedIntersectionGeneratedEXT", &[2], RAYS),
    uint("gl_RayQueryCandidateIntersectionTriangleEXT", &[0], RAYS),
    uint("gl_RayQueryCandidateIntersectionAABBEXT", &[1], RAYS),
    int("gl_ShadingRateFlag2VerticalPixelsEXT", &[1], SHADING_RATE),
    int("gl_ShadingRateFlag4VerticalPixelsEXT", &[2], SHADING_RATE),
    int("gl_ShadingRateFlag2HorizontalPixelsEXT", &[4], SHADING_RATE),
    int("gl_ShadingRateFlag4HorizontalPixelsEXT", &[8], SHADING_RATE),
    int("gl_MatrixUseA", &[0], MATRICES),
    int("gl_MatrixUseB", &[1], MATRICES),
    int("gl_MatrixUseAccumulator", &[2], MATRICES),
    int("gl_MatrixOperandsSaturatingAccumulation", &[0x10], MATRICES),
    int("gl_CooperativeMatrixLayoutRowMajor", &[0], MATRICES),
    int("gl_CooperativeMatrixLayoutColumnMajor", &[1], MATRICES),
    int("gl_CooperativeMatrixClampModeUndefinedNV", &[0], MATRICES_2),
    int("gl_CooperativeMatrixClampModeConstantNV", &[1], MATRICES_2),
    int("gl_CooperativeMatrixClampModeClampToEdgeNV", &[2], MATRICES_2),
    int("gl_CooperativeMatrixClampModeRepeatNV", &[3], MATRICES_2),
    int("gl_CooperativeMatrixClampModeMirrorRepeatNV", &[4], MATRICES_2),
    int("gl_CooperativeMatrixReduceRowNV", &[1], MATRICES_2),
    int("gl_CooperativeMatrixReduceColumnNV", &[2], MATRICES_2),
    int("gl_CooperativeMatrixReduceRowAndColumnNV", &[3], MATRICES_2),
    int("gl_CooperativeMatrixReduce2x2NV", &[4], MATRICES_2),
];
