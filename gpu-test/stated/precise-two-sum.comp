// Right: the result is the rounding error of the sum, 1.95.
// Given: 0 = scattered
// Expect: 2 = 0x3ff99999
#version 460
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer I { float f[1024]; } i;
layout(binding = 2) buffer O { float f[1024]; } o;
void main() {
    float a = i.f[0] * 1e8, b = i.f[1] * 0.01;
    precise float sum = a + b;
    precise float error = b - (sum - a);
    o.f[0] = error;
}
