// Right: two constants with one SpecId both take the value that the host sets.
// Constant: 0 = 3
// Expect: 0 = 3 3 3 0
#version 450
layout(local_size_x_id = 0) in;
layout(constant_id = 0) const uint WIDTH = 64;
layout(binding = 0) buffer Out { uint o[]; };
void main() { o[gl_LocalInvocationID.x] = WIDTH; }
