// o[0..5] are 0x7f800001, 0xff800001, 0x7ff00000, 0x7d01, 3 and 80.
#version 460
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 1) in;
layout(binding = 2) buffer Out { uint o[]; };
layout(buffer_reference) buffer P { uint x; };
const vec2 SIGNALLING = vec2(uintBitsToFloat(0x7f800001u));
const double WIDE = packDouble2x32(uvec2(1u, 0x7ff00000u));
const float16_t HALF = uint16BitsToFloat16(0x7d01us);
const int64_t APART = P(64ul) - P(16ul);
const uvec2 MOVED = uvec2(P(uvec2(32u, 0u))[4] - 1);
void main() {
    o[0] = floatBitsToUint(SIGNALLING.y);
    o[1] = floatBitsToUint(-SIGNALLING.x);
    o[2] = unpackDouble2x32(WIDE).y;
    o[3] = uint(float16BitsToUint16(HALF));
    o[4] = uint(APART);
    o[5] = MOVED.x;
}
