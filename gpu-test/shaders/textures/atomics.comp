// Atomics on images of each shape, beside loads, stores and sizes, and out of bounds.
// Options: --image-buffer 0:8
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../include/compute.glsl"

layout(binding = 3, r32ui) uniform uimage2D heads;
layout(binding = 4, r32i) uniform iimage3D volume;
layout(binding = 5, r32ui) uniform uimage1DArray rows;
layout(binding = 6, r32ui) uniform uimageCubeArray cubes;
layout(binding = 7, r32i) uniform iimage2DArray layers[2];
layout(binding = 8, rgba8) uniform image2D colors;

void main() {
    int own = int(ID);
    ivec2 at = ivec2(own % 16, own / 16);
    put(imageAtomicExchange(heads, at, bits().x));
    put(imageAtomicCompSwap(heads, at + ivec2(0, 2), 1u, 77u));
    imageAtomicAdd(heads, ivec2(own % 3, 7), ID);
    imageAtomicAdd(heads, ivec2(16, 5), 1u);
    imageStore(heads, ivec2(own - 20, 4 + own / 36), uvec4(ID));
    put(imageAtomicMin(volume, ivec3(at, own % 4), int(bits().x)));
    put(imageAtomicXor(rows, ivec2(at.x, at.y + 3), bits().x));
    put(imageAtomicMax(cubes, ivec3(own % 8, own / 8, own % 12), bits().x));
    put(imageAtomicOr(layers[gl_WorkGroupID.x], ivec3(at, 4), 64));
    put(ivec4(imageSize(heads), imageSize(rows)));
    put(ivec4(imageSize(cubes), imageSize(volume).z));
    put(imageLoad(colors, at));
    imageStore(colors, at + ivec2(0, 3), unit());

    // A barrier for images orders the buffer that stands for one.
    imageStore(volume, ivec3(at.x, 4 + at.y, 0), ivec4(own));
    memoryBarrierImage();
    barrier();
    put(imageLoad(volume, ivec3(at.x ^ 15, 4 + at.y, 0)));
}
