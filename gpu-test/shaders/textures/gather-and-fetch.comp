// Gathers with every kind of offset, fetches and queries.
// Not on OpenGL: a gather at a corner of a cube may make up its fourth texel in any way.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../include/compute.glsl"

layout(binding = 3) uniform sampler2D plain;
layout(binding = 4) uniform isampler2DArray layers;
layout(binding = 5) uniform usampler3D volume;
layout(binding = 6) uniform samplerCubeArray cubes;
layout(binding = 7) uniform sampler1DArray lines;

void main() {
    // Away from the edges of texels, where rounding chooses the footprint.
    vec2 uv = (floor(unit().xy * vec2(16, 8)) + 0.25) / vec2(16, 8);
    ivec2 offset = ivec2(below(9), below(9)) - 4, texel = ivec2(below(4), below(2));
    int level = below(3);
    put(textureGather(plain, uv)); put(textureGather(plain, uv, 2)); put(textureGatherOffset(plain, uv, ivec2(-3, 2), 1));
    put(textureGatherOffset(plain, uv, offset, 3)); put(textureGatherOffset(plain, uv, ivec2(-13, 9)));
    put(textureGatherOffsets(plain, uv, ivec2[](ivec2(0, 1), ivec2(-2, 3), ivec2(11, -1), ivec2(5, 5)), 1));
    put(textureGather(layers, vec3(uv, below(5)), 3)); put(textureGather(cubes, vec4(real().xyz, below(2)), 1));
    put(texelFetch(plain, texel, level)); put(texelFetchOffset(plain, texel, 1, ivec2(3, 2)));
    put(texelFetch(layers, ivec3(texel, below(5)), level)); put(texelFetch(volume, ivec3(texel, below(2)), 1));
    put(texture(plain, uv));
    put(ivec4(textureSize(plain, level), textureSize(lines, level)));
    put(ivec4(textureSize(layers, level), textureQueryLevels(layers)));
    put(ivec4(textureSize(volume, level), textureQueryLevels(lines)));
    put(ivec4(textureSize(cubes, level), textureQueryLevels(cubes)));
}
