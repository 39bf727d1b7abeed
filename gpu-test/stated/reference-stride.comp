// Right: a referent's size is its last member's end, rounded up to buffer_reference_align only.
// Given: 0 = indices
// Expect: 2 = 12 20 4 12
#version 460
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer In { uint a[]; };
layout(binding = 2) buffer Out { uint o[]; };
layout(buffer_reference, std430, buffer_reference_align = 4) buffer A { vec3 v; };
layout(buffer_reference, std430, buffer_reference_align = 4) buffer B { vec4 v; float f; };
layout(buffer_reference, std140, buffer_reference_align = 4) buffer C { float f; };
layout(buffer_reference, std430, buffer_reference_align = 4) buffer D { vec2 v; float f; };
void main() {
    uint64_t zero = a[0];
    o[0] = uint(uint64_t(A(zero) + 1));
    o[1] = uint(uint64_t(B(zero) + 1));
    o[2] = uint(uint64_t(C(zero) + 1));
    o[3] = uint(uint64_t(D(zero) + 1));
}
