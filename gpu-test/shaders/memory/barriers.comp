// Workgroup memory and buffers across barriers, in loops, in callees and under uniform conditions.
// Options: --allow device-barrier
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../include/compute.glsl"

layout(binding = 3) coherent buffer Exchange { float exchange[32]; };
layout(binding = 4) uniform Rounds { int rounds; };
shared float sums[16];
shared int limit;

void reduce(uint own) {
    for (uint step = 8; step > 0; step /= 2) {
        if (own < step) sums[own] += sums[own + step];
        barrier();
    }
}

void main() {
    uint own = gl_LocalInvocationIndex;
    sums[own] = unit().x;
    if (own == 3) limit = below(3) + 1;
    memoryBarrierShared();
    barrier();
    if (gl_WorkGroupID.x == 1) reduce(own);
    put(sums[0]);
    // Only `workgroupUniformLoad` lets WGSL see that this bound is uniform.
    for (int round = 0; round < limit + rounds; round++) {
        exchange[ID] += unit().x;
        memoryBarrierBuffer();
        barrier();
        put(exchange[ID ^ 15]);
        groupMemoryBarrier();
        barrier();
    }
}
