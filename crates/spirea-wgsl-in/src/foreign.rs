//! WGSL's words for those of GLSL, HLSL and its own drafts.

const SPELLINGS: &[(&[&str], &str)] = &[
    (&["dFdx", "ddx"], "dpdx"),
    (&["dFdy", "ddy"], "dpdy"),
    (&["float"], "f32"),
    (&["float2"], "vec2f"),
    (&["float3"], "vec3f"),
    (&["float4"], "vec4f"),
    (&["fmod"], "%"),
    (&["frac"], "fract"),
    (&["half"], "f16"),
    (&["int"], "i32"),
    (&["int2", "ivec2"], "vec2i"),
    (&["int3", "ivec3"], "vec3i"),
    (&["int4", "ivec4"], "vec4i"),
    (&["inversesqrt", "rsqrt"], "inverseSqrt"),
    (&["lerp"], "mix"),
    (&["mat2", "float2x2"], "mat2x2f"),
    (&["mat3", "float3x3"], "mat3x3f"),
    (&["mat4", "float4x4"], "mat4x4f"),
    (&["mod"], "x - y * floor(x / y)"),
    (&["mul"], "*"),
    (&["texelFetch"], "textureLoad"),
    (&["texture"], "textureSample"),
    (&["textureLod"], "textureSampleLevel"),
    (&["textureSize"], "textureDimensions"),
    (&["type", "typedef"], "alias"),
    (&["uint"], "u32"),
    (&["uint2", "uvec2"], "vec2u"),
    (&["uint3", "uvec3"], "vec3u"),
    (&["uint4", "uvec4"], "vec4u"),
];

/// What to write for `word`.
#[cold]
pub(crate) fn advice(word: &str) -> Option<String> {
    SPELLINGS.iter().find(|row| row.0.contains(&word)).map(|row| format!("write `{}`", row.1))
}
