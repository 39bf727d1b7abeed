// Right: o.f[0] = i.f[1]. Chrome makes no pipeline for so large an array, so it is refused.
// Refused: unsupported-type
// Given: 0 = scattered
// Expect: 2 = 195.0
#version 460
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer I { float f[1024]; } i;
layout(binding = 2) buffer O { float f[1024]; } o;
void main() { float p[16385]; p[int(i.f[0])] = i.f[1]; o.f[0] = p[int(i.f[0])]; }
