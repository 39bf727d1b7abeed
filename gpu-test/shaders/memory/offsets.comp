// Explicit offsets, push constants, moved slots and dynamic offsets.
// Options: --immediates
// Options: --group 5=2 --slot push-constants=3:7 --dynamic-offset 0:3 --dynamic-offset 0:4
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../include/compute.glsl"

layout(push_constant) uniform Push { layout(offset = 8) float scale; int count; layout(row_major) mat2x3 turn; } push;
layout(binding = 3) uniform Gaps { layout(offset = 20) float late; layout(offset = 64) vec3 far; float tail; } gaps;
layout(binding = 4) buffer Spaced {
    layout(offset = 48) vec2 second;
    layout(offset = 4) float first;
    layout(offset = 128) vec3 rest[];
} spaced;

void main() {
    put(vec4(push.turn * unit().xy, push.scale * push.count));
    put(vec4(gaps.far * gaps.late, gaps.tail));
    spaced.rest[ID] = vec3(spaced.second, spaced.first) + spaced.rest.length();
}
