// Texel buffers of each kind of channel, read and written, in bounds and out of them.
// Options: --storage-format 0:3=bgra8unorm --storage-format 0:4=rgba16sint --storage-format 0:5=rg32float --drop-unused
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../include/compute.glsl"

layout(binding = 3) uniform samplerBuffer colors;
layout(binding = 4) uniform isamplerBuffer shorts;
layout(binding = 5) uniform samplerBuffer pairs[2];
layout(binding = 6, rgba8) uniform imageBuffer bytes;
layout(binding = 7, r8ui) uniform uimageBuffer single_bytes;
layout(binding = 8, rg8_snorm) uniform imageBuffer signed_pairs;
layout(binding = 9, r16i) uniform iimageBuffer single_shorts;
layout(binding = 10, rgba16f) uniform imageBuffer halves;
layout(binding = 11, rgba16) uniform imageBuffer fractions;
layout(binding = 12, rgb10_a2) uniform imageBuffer tens;
layout(binding = 13, rgb10_a2ui) uniform uimageBuffer whole_tens;
layout(binding = 14, r32i) uniform iimageBuffer counters;
layout(binding = 15, rgba32f) uniform imageBuffer unused;

void main() {
    int own = int(ID);
    put(texelFetch(colors, own));
    put(texelFetch(pairs[gl_WorkGroupID.x], own + 20));
    put(texelFetch(shorts, 2 * own));
    put(ivec4(textureSize(colors), textureSize(pairs[1]), imageSize(halves), imageSize(counters)));

    put(imageLoad(bytes, own));
    imageStore(bytes, own + 40, real());
    put(imageLoad(single_bytes, own));
    imageStore(single_bytes, 32 + own, bits() >> 24);
    put(imageLoad(signed_pairs, own));
    imageStore(signed_pairs, own % 3 == 0 ? -1 : own, real());
    put(imageLoad(single_shorts, own));
    imageStore(single_shorts, own, ivec4(bits()) >> 16);
    put(imageLoad(halves, own));
    imageStore(halves, own, real());
    put(imageLoad(fractions, own));
    imageStore(fractions, own, unit());
    put(imageLoad(tens, own));
    imageStore(tens, own, imageLoad(tens, own + 32).zxyw);
    put(imageLoad(whole_tens, own));
    imageStore(whole_tens, own, bits() >> uvec4(22, 22, 22, 30));
    put(imageAtomicMin(counters, own, int(bits().x)));
    imageAtomicAdd(counters, 40 + own % 3, own);
}
