// Textures that only the options call depth or unfilterable.
// Options: --depth 0:0 --unfilterable 0:1
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../include/fragment.glsl"

layout(binding = 0) uniform sampler2D depths;
layout(binding = 1) uniform sampler2D unfilterable;

void main() {
    put(texture(depths, at.xy * 3)); put(texture(unfilterable, at.xy * 3));
    finish();
}
