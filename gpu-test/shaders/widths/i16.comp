// Signed integers of 16 bits.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#include "../include/compute.glsl"

#define T int16_t
#define T4 i16vec4
#define BITS 16
#define SIGNED

T4 any_value() { return T4(bits() >> 9); }
void record(T4 x) { put(uvec4(x)); }
#include "../include/integers.glsl"

void main() { operate(); }
