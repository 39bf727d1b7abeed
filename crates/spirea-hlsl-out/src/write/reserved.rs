//! The names that FXC or DXC keeps for itself.

use spirea_back::print::names::{NameRules, Namespace};
use spirea_back::print::words::Words;

pub(super) const NAME_RULES: NameRules = NameRules { is_reserved, allows_double_underscore: true };

#[rustfmt::skip]
static KEYWORDS: Words = Words::new(&[
    "AppendStructuredBuffer", "BlendState", "Buffer", "ByteAddressBuffer", "CompileShader", "ComputeShader",
    "ConstantBuffer", "ConsumeStructuredBuffer", "DepthStencilState", "DepthStencilView", "DomainShader", "FALSE",
    "FeedbackTexture2D", "FeedbackTexture2DArray", "GeometryShader", "HullShader", "Hullshader", "InputPatch",
    "LineStream", "NULL", "OutputPatch", "PixelShader", "PointStream", "RWBuffer", "RWByteAddressBuffer",
    "RWStructuredBuffer", "RWTexture1D", "RWTexture1DArray", "RWTexture2D", "RWTexture2DArray", "RWTexture2DMS",
    "RWTexture2DMSArray", "RWTexture3D", "RasterizerOrderedBuffer", "RasterizerOrderedByteAddressBuffer",
    "RasterizerOrderedStructuredBuffer", "RasterizerOrderedTexture1D", "RasterizerOrderedTexture1DArray",
    "RasterizerOrderedTexture2D", "RasterizerOrderedTexture2DArray", "RasterizerOrderedTexture3D", "RasterizerState",
    "RenderTargetView", "Sampler", "SamplerComparisonState", "SamplerState", "StructuredBuffer", "TRUE", "Texture",
    "Texture1D", "Texture1DArray", "Texture2D", "Texture2DArray", "Texture2DMS", "Texture2DMSArray", "Texture3D",
    "TextureBuffer", "TextureCube", "TextureCubeArray", "TriangleStream", "VertexShader", "alignas", "alignof", "and",
    "and_eq", "asm_fragment", "auto", "bitand", "bitor", "break", "case", "catch", "cbuffer", "centroid", "char",
    "char16_t", "char32_t", "class", "column_major", "compile", "compile_fragment", "compl", "const", "const_cast",
    "constexpr", "continue", "decltype", "default", "defined", "delete", "discard", "do", "dynamic_cast", "else",
    "enum", "explicit", "export", "extern", "false", "for", "friend", "fxgroup", "globallycoherent", "goto",
    "groupshared", "if", "in", "indices", "inline", "inout", "interface", "line", "lineadj", "linear", "long",
    "matrix", "mutable", "namespace", "new", "noexcept", "nointerpolation", "noperspective", "not", "not_eq",
    "nullptr", "operator", "or", "or_eq", "out", "packoffset", "payload", "pixelfragment", "pixelshader", "point",
    "precise", "primitives", "private", "protected", "public", "register", "reinterpret_cast", "reordercoherent",
    "return", "row_major", "sample", "sampler", "sampler1D", "sampler2D", "sampler3D", "samplerCUBE", "sampler_state",
    "shared", "short", "signed", "sizeof", "snorm", "stateblock", "stateblock_state", "static", "static_assert",
    "static_cast", "string", "struct", "switch", "tbuffer", "technique10", "technique11", "template", "texture",
    "texture1D", "texture2D", "texture3D", "textureCUBE", "this", "thread_local", "throw", "triangle", "triangleadj",
    "true", "try", "typedef", "typeid", "typename", "typeof", "uniform", "union", "unorm", "unsigned", "using",
    "vector", "vertexfragment", "vertexshader", "vertices", "virtual", "void", "volatile", "wchar_t", "while", "xor",
    "xor_eq",
]);

/// What the output may call, which a local variable would hide, and the types and functions of later models.
#[rustfmt::skip]
static FUNCTIONS: Words = Words::new(&[
    "AcceptHitAndEndSearch", "AddUint64", "AllMemoryBarrier", "AllMemoryBarrierWithGroupSync", "Barrier",
    "BuiltInTriangleIntersectionAttributes", "CallShader", "CheckAccessFullyMapped", "D3DCOLORtoUBYTE4",
    "DeviceMemoryBarrier", "DeviceMemoryBarrierWithGroupSync", "DispatchMesh", "DispatchRaysDimensions",
    "DispatchRaysIndex", "EvaluateAttributeAtSample", "EvaluateAttributeCentroid", "EvaluateAttributeSnapped",
    "GeometryIndex", "GetAttributeAtVertex", "GetRenderTargetSampleCount", "GetRenderTargetSamplePosition",
    "GroupMemoryBarrier", "GroupMemoryBarrierWithGroupSync", "HitKind", "IgnoreHit", "InstanceID", "InstanceIndex",
    "InterlockedAdd", "InterlockedAnd", "InterlockedCompareExchange", "InterlockedCompareExchangeFloatBitwise",
    "InterlockedCompareStore", "InterlockedExchange", "InterlockedMax", "InterlockedMin", "InterlockedOr",
    "InterlockedXor", "IsHelperLane", "NonUniformResourceIndex", "ObjectRayDirection", "ObjectRayOrigin",
    "ObjectToWorld", "PrimitiveIndex", "QuadAll", "QuadAny", "QuadReadAcrossDiagonal", "QuadReadAcrossX",
    "QuadReadAcrossY", "QuadReadLaneAt", "RayDesc", "RayFlags", "RayQuery", "RayTCurrent", "RayTMin",
    "RaytracingAccelerationStructure", "ReportHit", "ResourceDescriptorHeap", "SamplerDescriptorHeap", "TraceRay",
    "WaveActiveAllEqual", "WaveActiveAllTrue", "WaveActiveAnyTrue", "WaveActiveBallot", "WaveActiveBitAnd",
    "WaveActiveBitOr", "WaveActiveBitXor", "WaveActiveCountBits", "WaveActiveMax", "WaveActiveMin",
    "WaveActiveProduct", "WaveActiveSum", "WaveGetLaneCount", "WaveGetLaneIndex", "WaveIsFirstLane", "WaveMatch",
    "WavePrefixCountBits", "WavePrefixProduct", "WavePrefixSum", "WaveReadLaneAt", "WaveReadLaneFirst",
    "WorldRayDirection", "WorldRayOrigin", "WorldToObject", "abs", "acos", "all", "any", "asdouble", "asfloat",
    "asfloat16", "asin", "asint", "asint16", "asuint", "asuint16", "atan", "atan2", "ceil", "clamp", "clip", "cos", "cosh",
    "countbits", "cross", "ddx", "ddx_coarse", "ddx_fine", "ddy", "ddy_coarse", "ddy_fine", "degrees", "determinant",
    "distance", "dot", "exp", "exp2", "f16tof32", "f32tof16", "firstbithigh", "firstbitlow", "floor", "fma", "frac",
    "fwidth", "length", "lerp", "log", "log2", "mad", "max", "min", "mul", "normalize", "pack_half_2x16",
    "pow", "radians", "ray_desc", "reflect",
    "refract", "reversebits", "round", "rsqrt", "saturate", "select", "sign", "sin", "sinh", "smoothstep", "sqrt",
    "step", "tan", "tanh", "transpose", "trunc", "unpack_half_2x16", "words_of_double",
]);

#[rustfmt::skip]
static OTHER_GLOBALS: Words = Words::new(&[
    "abort", "dot2add", "dot4add_i8packed", "dot4add_u8packed", "dst", "dx", "errorf", "faceforward", "fmod",
    "frexp", "hlsl", "isfinite", "isinf", "isnan", "isnormal", "ldexp", "lit", "log10", "modf", "msad4", "noise",
    "pack_clamp_s8", "pack_clamp_u8", "pack_s8", "pack_u8", "printf", "rcp", "sincos", "source_mark", "std", "tex1D",
    "tex1Dbias", "tex1Dgrad", "tex1Dlod", "tex1Dproj", "tex2D", "tex2Dbias", "tex2Dgrad", "tex2Dlod", "tex2Dproj",
    "tex3D", "tex3Dbias", "tex3Dgrad", "tex3Dlod", "tex3Dproj", "texCUBE", "texCUBEbias", "texCUBEgrad", "texCUBElod",
    "texCUBEproj", "unpack_s8s16", "unpack_s8s32", "unpack_u8u16", "unpack_u8u32", "vk",
]);

/// FXC keeps these in any case of letters.
static EFFECT_WORDS: Words =
    Words::new(&["asm", "decl", "pass", "technique", "texture1d", "texture2d", "texture3d", "texturecube"]);

/// Each may have a size after it, as in `float2` and `float2x2`.
#[rustfmt::skip]
static SCALARS: Words = Words::new(&[
    "bool", "double", "dword", "float", "float16_t", "float32_t", "float64_t", "half", "int", "int16_t", "int32_t",
    "int64_t", "int8_t4_packed", "min10float", "min12int", "min16float", "min16int", "min16uint", "uint", "uint16_t",
    "uint32_t", "uint64_t", "uint8_t4_packed",
]);

/// DXC declares the constants of ray tracing in every shader.
const CONSTANT_PREFIXES: [&[u8]; 5] = [b"RAY_FLAG", b"COMMITTED_", b"CANDIDATE_", b"HIT_KIND_", b"RAYQUERY_FLAG"];

fn is_reserved(name: &[u8], namespace: Namespace) -> bool {
    let scalar = match name {
        [scalar @ .., b'1'..=b'4', b'x', b'1'..=b'4'] | [scalar @ .., b'1'..=b'4'] => scalar,
        _ => name,
    };
    KEYWORDS.contains(name)
        || SCALARS.contains(scalar)
        || EFFECT_WORDS.contains_in_any_case(name)
        || namespace != Namespace::Struct && FUNCTIONS.contains(name)
        || namespace == Namespace::Module
            && (OTHER_GLOBALS.contains(name) || CONSTANT_PREFIXES.iter().any(|prefix| name.starts_with(prefix)))
}
