// Every form of sampling a 2D texture and an array of them.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../include/fragment.glsl"

layout(binding = 0) uniform sampler2D plain;
layout(binding = 1) uniform sampler2DArray layers;

void main() {
    vec2 uv = at.xy * 9, dx = other.xy / 4, dy = other.zw / 8;
    vec3 projected = vec3(uv, abs(other.w) + 1), layered = vec3(uv, at.z * 8 - 1.5);
    put(texture(plain, uv)); put(texture(plain, uv, other.x)); put(textureOffset(plain, uv, ivec2(-8, 7)));
    put(textureLod(plain, uv, other.y * 3)); put(textureLodOffset(plain, uv, 1.5, ivec2(1, -2)));
    put(textureGrad(plain, uv, dx, dy)); put(textureGradOffset(plain, uv, dx, dy, ivec2(3, 1)));
    put(textureProj(plain, projected)); put(textureProj(plain, vec4(uv, 5, projected.z), 0.5));
    put(textureProjLodOffset(plain, projected, 1, ivec2(2, 1))); put(textureProjGrad(plain, projected, dx, dy));
    put(texture(layers, layered)); put(textureOffset(layers, layered, ivec2(1, 2), 0.75));
    put(textureLod(layers, vec3(uv, 2.5), 1)); put(textureGrad(layers, vec3(uv, int(gl_FragCoord.x) - 4), dx, dy));
}
