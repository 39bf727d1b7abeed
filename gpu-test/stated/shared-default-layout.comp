// Right: `layout(scalar) shared;` sets the default of shared blocks, so `v` has offset 4.
// Given: 0 = indices
// Expect: 2 = 1
#version 460
#extension GL_EXT_shared_memory_block : require
#extension GL_EXT_scalar_block_layout : require
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer In { uint a[]; };
layout(binding = 2) buffer Out { uint o[]; };
layout(scalar) shared;
shared Words { uint words[8]; };
shared Parts { uint first; uvec3 v; };
void main() {
    for (int i = 0; i < 8; i++) words[i] = a[i];
    barrier();
    o[0] = v.x;
}
