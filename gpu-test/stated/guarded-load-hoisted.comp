// Right: i.n[k] is read only when k < 1024.
// Given: 0 = scattered
// Expect: 2 = 2.0
#version 460
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer I { int n[1024]; } i;
layout(binding = 2) buffer O { float f[1024]; } o;
void main() { uint k = uint(i.n[0]); o.f[0] = k < 1024u && i.n[k] % 2 == 1 ? 1.0 : 2.0; }
