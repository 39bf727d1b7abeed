// o[0] is 16.
#version 460
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer In { uint a[]; };
layout(binding = 2) buffer Out { uint o[]; };
#define sizeof(Type) (uint64_t(Type(uint64_t(0)) + 1))
layout(buffer_reference) buffer P { uint x; };
const uint64_t SIZE = sizeof(P);
void main() { o[0] = uint(SIZE); }
