// Workgroup blocks of bytes, 16-bit and 64-bit integers that share their memory.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shared_memory_block : require
#include "../include/compute.glsl"

shared Bytes { uint8_t bytes[16]; };
shared Shorts { int16_t shorts[8]; };
shared Longs { uint64_t longs[2]; };

void main() {
    bytes[gl_LocalInvocationIndex] = uint8_t(bits().x >> 9);
    barrier();
    put(ivec4(shorts[below(8)], bytes[below(16)], longs[below(2)] >> 20, 0));
}
