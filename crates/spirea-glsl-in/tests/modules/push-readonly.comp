// A push constant block may have memory qualifiers.
#version 450
layout(local_size_x=1) in;
layout(push_constant) restrict readonly uniform P { uint n; };
layout(binding=0) buffer B { uint b[]; };
void main() { b[0] = n; }
