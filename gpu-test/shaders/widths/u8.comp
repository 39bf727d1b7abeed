// Unsigned integers of 8 bits.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#include "../include/compute.glsl"

#define T uint8_t
#define T4 u8vec4
#define BITS 8

T4 any_value() { return T4(bits() >> 9); }
void record(T4 x) { put(uvec4(x)); }
#include "../include/integers.glsl"

void main() { operate(); }
