// Right: bfloat16 and floats of 8 bits or fewer convert exactly, with their subnormal numbers, infinities and NaNs.
// Vulkan: skipped
// Given: 0 = 0xc0493f80 0xff7eb801 0x7d7cfb03 0x00ff7f81 0x0000c040 0xf971 0xfc1021
// Expect: 1 = 1.0 0xc0490000 0 0  0.001953125 -1.0 448.0 nan  4.57763671875e-5 -57344.0 inf nan  4.0 1.0 nan 0x00400000  1.0 -1.0 0 0  0.5 6.0 -0.5 -6.0  6.0 -6.0 0 0  -0.125 0 0.125 -7.5
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_bfloat16 : require
#extension GL_EXT_float_e4m3 : require
#extension GL_EXT_float_e5m2 : require
#extension GL_EXT_float_ue8m0 : require
#extension GL_EXT_float_mxint8 : require
#extension GL_EXT_float_e2m1 : require
#extension GL_EXT_float_e2m3 : require
layout(binding = 0) readonly buffer Encoded {
    bf16vec2 brain;
    fe4m3vec4 e4m3;
    fe5m2vec4 e5m2;
    u8vec4 powers;
    i8vec4 steps;
    uint16_t nibbles, unused;
    u8vec3 sixes;
};
layout(binding = 1) buffer Decoded { vec4 decoded[8]; };
void main() {
    decoded[0].xy = vec2(brain);
    decoded[1] = vec4(e4m3);
    decoded[2] = vec4(e5m2);
    decoded[3] = vec4(uintBitsToFloatue8m0EXT(powers));
    decoded[4] = vec4(intBitsToFloatmxint8EXT(steps));
    decoded[5] = vec4(unpackFloat4xfe2m1EXT(nibbles));
    decoded[6].xy = vec2(bitcastExtractfe2m1EXT(unpack8(nibbles), 4));
    decoded[7] = vec4(unpackFloat4xfe2m3EXT(sixes));
}
