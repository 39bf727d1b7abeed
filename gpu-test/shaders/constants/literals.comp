// What WGSL would work out at compile time and refuse: wrapping, and code that never runs.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../include/compute.glsl"

void main() {
    int largest = 0x7fffffff, lowest = -2147483648, zero = 0, far = 40;
    uint top = 0xffffffffu;
    float huge = 3e38, third = 1.0 / 3.0, tiny = 1.1754944e-38;
    put(ivec4(largest + 1, lowest - 1, largest * 3, -lowest) + below(2));
    put(uvec4(top + 2, 1u - top, top << 4, uint(lowest)));
    put(ivec4(abs(lowest), largest << 3, lowest >> 31, int(top)));
    put(floatBitsToUint(vec4(third, huge, tiny, -third)));
    put(vec4(huge * 10 > 0, float(top), float(largest), third * 3));
    put(ldexp(unit().x, 100));
    float list[2] = float[](1, 2);
    if (unit().x > 2) put(list[far] + largest / zero + (1 << far) + clamp(unit().x, huge, third) + sqrt(-third));
}
