// Comparisons, and depth textures that are also read.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../include/fragment.glsl"

layout(binding = 0) uniform sampler2DShadow plain;
layout(binding = 1) uniform sampler2DArrayShadow layers;
layout(binding = 2) uniform samplerCubeShadow cube;
layout(binding = 3) uniform samplerCubeArrayShadow cubes;
layout(binding = 4) uniform sampler1DShadow line;
layout(binding = 5) uniform texture2D both;
layout(binding = 6) uniform samplerShadow comparing;
layout(binding = 7) uniform sampler reading;

float compare(texture2D map, samplerShadow how, vec3 where) { return texture(sampler2DShadow(map, how), where); }

void main() {
    vec3 direction = at.xyz - 0.45, where = vec3(at.xy * 5, other.x);
    put(vec4(texture(plain, where), textureOffset(plain, where, ivec2(1, -2)), textureLod(plain, where, 0), textureProj(plain, vec4(where, 1.5))));
    put(vec4(texture(layers, vec4(where.xy, at.z * 5, other.x)), texture(cube, vec4(direction, other.x)), texture(cubes, vec4(direction, at.w), other.x), texture(line, where)));
    put(textureGather(plain, where.xy, other.x)); put(textureGatherOffset(layers, vec3(where.xy, 3), other.y, ivec2(2, 1)));
    put(textureGather(cube, direction, other.x));
    put(compare(both, comparing, where));
    put(texture(sampler2D(both, reading), where.xy).x); put(textureLod(sampler2D(both, reading), at.xy, other.y * 3).x);
    put(textureGather(sampler2D(both, reading), at.xy)); put(texelFetch(sampler2D(both, reading), ivec2(gl_FragCoord.xy) & 3, 1).x);
}
