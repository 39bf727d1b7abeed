// The least size of a buffer stops at the largest that its field holds.
// options: --reflect
// has: 4294967292
#version 450
layout(constant_id = 0) const int COUNT = 2000000000;
layout(binding = 0) buffer Data { float first; float rest[COUNT]; };
void main() { first = 1.0; }
