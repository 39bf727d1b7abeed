// One buffer under two types, and arrays of buffers.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_nonuniform_qualifier : require
#include "../include/compute.glsl"

layout(binding = 3) buffer AsVectors { vec4 vectors[64]; };
layout(binding = 3) buffer AsScalars { float scalars[256]; };
layout(binding = 4) uniform Settings { vec4 tint; float weights[2]; } settings[3];
layout(binding = 5) buffer Lists { uint count; float items[]; } lists[2];
layout(binding = 6) readonly buffer Unsized { vec4 value; } unsized[];

void main() {
    vectors[ID] = real();
    scalars[128 + ID] = scalars[128 + ID] * 2 + vectors[ID + 40 & 15 | 48].x;
    int which = below(3), list = below(2);
    put(settings[nonuniformEXT(which)].tint * settings[2].weights[list]);
    lists[nonuniformEXT(list)].items[ID] += lists[1].items.length();
    atomicAdd(lists[nonuniformEXT(1 - list)].count, ID);
    put(unsized[nonuniformEXT(below(4))].value);
}
