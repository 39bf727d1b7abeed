// Right: the floats of 11 and 10 bits in a texel buffer are 1.5, 0.25 and 3, and are written back in another order.
// Given: 0 = 0x841a03e0
// Expect: 0 = 0x841a03e0 0x681f0420
// Expect: 1 = 1.5 0.25 3.0 1.0
#version 450
layout(binding = 0, r11f_g11f_b10f) uniform imageBuffer texels;
layout(binding = 1) buffer Result { vec4 read; };
void main() {
    read = imageLoad(texels, 0);
    imageStore(texels, 1, read.zxyw);
}
