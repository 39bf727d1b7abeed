// Right: a block of push constants may have memory qualifiers.
// Given: push-constants = 7
// Expect: 0 = 7
#version 450
layout(local_size_x=1) in;
layout(push_constant) restrict readonly uniform P { uint n; };
layout(binding=0) buffer B { uint b[]; };
void main() { b[0] = n; }
