// Barriers that WGSL cannot see every invocation reach: after exits, under loops and branches that vary, and in callees.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../include/compute.glsl"

layout(binding = 3) uniform Rounds { uint rounds; };
shared float tile[16];
shared uint agreed;

// Invocations from 12 up have returned by the time of some calls.
float swap(float value) {
    uint own = gl_LocalInvocationIndex;
    barrier();
    tile[own] = value;
    barrier();
    if (own % 3 == 0) return -value;
    return tile[own ^ 1];
}

void main() {
    uint own = gl_LocalInvocationIndex;
    float sum = unit().x;

    // Each invocation has bounds of its own, and all have as many rounds.
    for (uint token = own; token < own + 16 * (rounds + 1); token += 16) {
        sum += swap(sum);
    }
    put(sum);

    // All skip the same rounds, each by a value of its own.
    for (uint block = 0; block < 6; block++) {
        barrier();
        if (own == block) agreed = uint(below(3));
        barrier();
        uint verdict = agreed * 16 + own;
        if (verdict < 16) continue;
        for (uint step = 0; step < 2; step++) sum += swap(sum * 0.5);
        if (verdict >= 32 && block > 2) break;
    }
    put(sum);

    switch ((own + 16 * gl_WorkGroupID.x) / 16) {
    case 0:
        put(swap(1.0 + sum));
        break;
    default:
        put(swap(2.0 * sum));
    }

    if (own >= 12) return;
    for (uint round = 0; round <= rounds; round++) {
        sum += swap(unit().x);
        put(sum);
    }
}
