// There is a warning and no NonReadable: o[0] is 1 more than before.
#version 450
layout(local_size_x = 1) in;
layout(binding = 2) writeonly buffer Out { uint o[]; };
void main() { atomicAdd(o[0], 1u); }
