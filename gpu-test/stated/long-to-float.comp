// Right: a 64-bit integer rounds to the nearest float, and a tie to the even one. A bit far below breaks the tie.
// Given: 0 = 0 0  0x1000001 0  0x1000003 0  0 0x80000080  1 0x80000080  0 0x80000180  -1 -1  0 0x80000000
// Expect: 1 = 0 0x4b800000 0x4b800002 0x5f000000 0x5f000001 0x5f000002 0x5f800000 0x5f000000 0xbf800000 0xdf000000
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
layout(binding = 0) readonly buffer Longs { uint64_t longs[8]; };
layout(binding = 1) buffer Floats { float floats[10]; };
void main() {
    for (int i = 0; i < 8; i++) floats[i] = float(longs[i]);
    floats[8] = float(int64_t(longs[6]));
    floats[9] = float(int64_t(longs[7]));
}
