// Right: the reflection asks for the 25600 bytes of workgroup memory that the pipeline needs.
// Given: 0 = scattered
// Expect: 2 = 195.0
#version 460
layout(local_size_x = 1) in;
layout(constant_id = 0) const uint W = 80;
layout(constant_id = 1) const uint H = 80;
const uvec2 TILE = uvec2(W, H);
shared float s[TILE.x * TILE.y];
layout(binding = 0) readonly buffer I { float f[1024]; } i;
layout(binding = 2) buffer O { float f[1024]; } o;
void main() { s[int(i.f[0])] = i.f[1]; barrier(); o.f[0] = s[int(i.f[0])]; }
