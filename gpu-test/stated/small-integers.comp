// Right: bytes and 16-bit integers are read out of words, by a module that has no arithmetic of those widths.
// Given: 0 = 0x04ff0201
// Given: 1 = 0xffff0010 0x00400030
// Expect: 2 = 0x11 0x10001 0x12f 0x44
#version 450
#extension GL_EXT_shader_8bit_storage : require
#extension GL_EXT_shader_16bit_storage : require
layout(local_size_x = 4) in;
layout(binding = 0) readonly buffer A { uint8_t bytes[]; };
layout(binding = 1) readonly buffer B { uint16_t halves[]; };
layout(binding = 2) buffer Out { uint o[]; };
void main() { uint i = gl_GlobalInvocationID.x; o[i] = uint(bytes[i]) + uint(halves[i]); }
