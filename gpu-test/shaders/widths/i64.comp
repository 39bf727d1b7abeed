// Signed integers of 64 bits.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#include "../include/compute.glsl"

#define T int64_t
#define T4 i64vec4
#define BITS 64
#define SIGNED

T4 any_value() { return T4(u64vec4(bits()) << 32 | u64vec4(bits())); }
void record(T4 x) { put(uvec4(x) + uvec4(x >> 32) * 0x9e3779b9u); }
#include "../include/integers.glsl"

void main() { operate(); }
