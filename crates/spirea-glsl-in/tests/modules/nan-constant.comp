// o[0] is 0xffffffff.
#version 450
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer In { uint a[]; };
layout(binding = 2) buffer Out { uint o[]; };
const float MISSING = uintBitsToFloat(0xffffffffu);
void main() { o[0] = floatBitsToUint(MISSING); }
