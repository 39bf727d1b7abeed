// Right: without f16, a conversion and a precise sum still round to 16 bits, and a store changes only its own half.
// Options: --f16-as-f32
// Given: 0 = 2048.25 0x34006800 0xabcd1234 0 0x12345678
// Expect: 0 = 2048.25 0x34006800 0xabcd6000 2048.0 0x12340000
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
layout(binding = 0) buffer Data { float wide; float16_t large, small, product, neighbour; float sum; float16_t other; };
void main() {
    other = float16_t(wide) - large;
    product = large * small;
    precise float16_t rounded = large + small;
    sum = float(rounded);
}
