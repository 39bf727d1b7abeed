// Workgroup blocks that share their memory, as floats, as words and as bytes.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shared_memory_block : require
#extension GL_EXT_shader_explicit_arithmetic_types_int8 : require
#include "../include/compute.glsl"

shared Floats4 { vec4 vectors[16]; };
shared Words1 { uint plain[64]; uint counter; mat2 turn; };
shared Bytes { uint8_t bytes[256]; };

void main() {
    uint own = gl_LocalInvocationIndex;
    vectors[own] = real();
    if (own == 0) counter = 0;
    if (own == 1) turn = mat2(real());
    barrier();
    put(plain[63 - own]);
    put(uint(bytes[own * 7]));
    atomicAdd(counter, own);
    barrier();
    bytes[own * 4] = uint8_t(own);
    barrier();
    put(floatBitsToUint(vectors[own / 4]));
    put(counter);
    put(turn[own % 2]);
}
