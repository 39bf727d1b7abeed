// Right: an atomic on a writeonly buffer adds to what it holds.
// Given: 2 = 4
// Expect: 2 = 5
#version 450
layout(local_size_x = 1) in;
layout(binding = 2) writeonly buffer Out { uint o[]; };
void main() { atomicAdd(o[0], 1u); }
