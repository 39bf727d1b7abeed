// 1D, 3D and cube textures. Most uses of a 1D texture need a 2D one in WebGPU.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../include/fragment.glsl"

layout(binding = 0) uniform sampler1D line;
layout(binding = 1) uniform sampler1D line_with_levels;
layout(binding = 2) uniform sampler1DArray lines;
layout(binding = 3) uniform sampler3D volume;
layout(binding = 4) uniform samplerCube cube;
layout(binding = 5) uniform samplerCubeArray cubes;

void main() {
    vec3 direction = at.xyz - 0.45;
    put(texture(line, at.x * 3)); put(textureProj(line, vec2(at.x, 2))); put(texelFetch(line, int(gl_FragCoord.x) & 15, 0));
    put(texture(line_with_levels, at.x * 9, 0.5)); put(textureLodOffset(line_with_levels, at.x, 1.25, -3));
    put(textureGrad(line_with_levels, at.x, other.x / 4, other.y / 4));
    put(texture(lines, at.xy * 5)); put(texelFetchOffset(lines, ivec2(2, int(gl_FragCoord.y) % 5), 1, 3));
    put(texture(volume, at.xyz * 6)); put(textureProjLodOffset(volume, vec4(at.xyz, 2), other.x, ivec3(1, 2, -1)));
    put(texture(cube, direction)); put(textureGrad(cube, direction, other.xyz / 8, other.yzw / 8));
    put(texture(cubes, vec4(direction, other.x * 2), 1)); put(textureLod(cubes, vec4(direction, 1), other.y));
}
