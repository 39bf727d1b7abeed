// 16-bit floats in buffers and in arithmetic.
// Not on OpenGL: 16-bit floats are computed in 32 bits, so the last product does not overflow.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_scalar_block_layout : require
#include "../include/compute.glsl"

struct Halves { float16_t one; f16vec3 three; f16vec2 pairs[2]; f16mat2 square; };
layout(binding = 3, std140) uniform Padded { Halves padded; };
layout(binding = 4, scalar) uniform Tight { Halves tight[2]; };
layout(binding = 5, std430) buffer Stored { Halves stored[32]; };

void main() {
    int i = below(2), k = below(3);
    put(vec4(padded.one, padded.three[k], padded.pairs[i].y, padded.square[i].x));
    put(vec4(tight[i].one, tight[i].three[k], tight[1].pairs[i].y, tight[i].square[1][i]));
    f16vec4 a = f16vec4(real()), b = f16vec4(unit() + 0.5);
    stored[ID].three = a.xyz * b.xyz + padded.three;
    stored[ID].pairs[i] = stored[ID].square * max(a.xy, b.zw);
    stored[ID].one = mod(a.x, b.x);
    put(packFloat2x16(a.xy));
    put(vec2(unpackFloat2x16(bits().x & 0x3fff3fffu)));
    put(isinf(a * 60000.0hf));
}
