// Right: no guarded line is reached, and none keeps the WGSL from compiling.
// Given: 0 = scattered
// Expect: 2 = 1.0 0 0 0
#version 460
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer I { float f[1024]; } i;
layout(binding = 2) buffer O { float f[1024]; } o;
void main() {
    int k = int(i.f[0]), n = 0, previous = -1;
    uint bits = 32u;
    o.f[0] = 1.0;
    if (n != 0) o.f[1] = float(k / n);
    if (previous >= 0) o.f[2] = i.f[previous];
    if (bits < 32u) o.f[3] = float(k << bits);
}
