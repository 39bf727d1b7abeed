// Right: each invocation writes its own component of a shared vector, and no other.
// Given: 0 = float-indices
// Expect: 2 = 0.0 1.0 2.0 3.0 4.0 5.0 6.0 7.0 8.0 9.0 10.0 11.0 12.0 13.0 14.0 15.0 16.0 17.0 18.0 19.0
#version 460
layout(local_size_x = 64) in;
shared vec4 s[16];
layout(binding = 0) readonly buffer I { float f[1024]; } i;
layout(binding = 2) buffer O { vec4 v[256]; } o;
void main() { uint t = gl_LocalInvocationIndex; s[t / 4][t % 4] = i.f[t]; barrier(); if (t < 16) o.v[t] = s[t]; }
