// Arrays of textures and samplers, and handles as parameters.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_nonuniform_qualifier : require
#include "../include/fragment.glsl"

layout(binding = 0) uniform sampler2D combined[3];
layout(binding = 1) uniform texture2D textures[2];
layout(binding = 2) uniform sampler samplers[2];
layout(set = 1, binding = 120) uniform sampler2D far;
layout(set = 3, binding = 0, r32f) uniform writeonly image2D marks[2];
layout(set = 3, binding = 1) uniform Choice { int choice; };

vec4 twice(sampler2D map, vec2 uv) { return texture(map, uv) + texture(map, uv.yx); }
vec4 pick(sampler2D maps[3], int which) { return twice(maps[which], at.zw); }

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec2 uv = at.xy * 4;
    put(texture(combined[choice % 3], uv)); put(textureLod(combined[nonuniformEXT(pixel.x % 3)], uv, 1));
    put(texture(sampler2D(textures[choice & 1], samplers[choice >> 1 & 1]), uv));
    put(texture(sampler2D(textures[1], samplers[choice & 1]), uv));
    put(twice(far, uv)); put(twice(combined[1], uv)); put(pick(combined, (choice + 1) % 3));
    if (pixel.x < 16 && pixel.y < 8) imageStore(marks[choice & 1], pixel, at);
    finish();
}
