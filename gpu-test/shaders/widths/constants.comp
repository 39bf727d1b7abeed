// Specialization constants of 8, 16 and 64 bits, and expressions of them.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#include "../include/compute.glsl"

layout(constant_id = 0) const uint8_t SMALL = uint8_t(200);
layout(constant_id = 1) const int16_t MEDIUM = int16_t(-30000);
layout(constant_id = 2) const uint PLAIN = 4000000000u;
layout(constant_id = 3) const int64_t LARGE = -77777777777l;
const uint8_t WRAPPED = SMALL * SMALL + uint8_t(7);
const int16_t LOWERED = (MEDIUM + MEDIUM) >> 2;
const uint64_t PRODUCT = uint64_t(PLAIN) * uint64_t(PLAIN) / 1000ul;
const uint BACK = uint(PRODUCT >> 24) + 1u;
const i8vec4 TABLE[2] = i8vec4[](i8vec4(-128, 127, -1, 5), i8vec4(0, -7, 99, 1));
const u64vec2 LONG_TABLE[2] = u64vec2[](u64vec2(1ul << 63, 5ul), u64vec2(0x123456789abcdef0ul));

uint elsewhere() { return BACK; }

void main() {
    put(ivec4(SMALL, MEDIUM, WRAPPED, LOWERED) + ivec4(bits()));
    put(uvec4(PRODUCT, PRODUCT >> 32, elsewhere(), (LARGE * int64_t(bits().x)) >> 32));
    put(ivec4(TABLE[below(2)]));
    put(uvec4(LONG_TABLE[below(2)][below(2)] >> 30));
}
