// Nothing is RelaxedPrecision: with a[i] = i, o[0] is 120000 and o[1] is 4097.
#version 450
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer In { uint a[]; };
layout(binding = 2) buffer Out { uint o[]; };
void main() {
    // 0x7b53 is 60000 as a half.
    o[0] = uint(unpackHalf2x16(a[0] + 0x7b53u).x * 2.0);
    o[1] = uint(unpackUnorm4x8(a[255]).x * 4097.0);
}
