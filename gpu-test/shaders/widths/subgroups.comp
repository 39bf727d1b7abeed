// Subgroup operations on integers of 8, 16 and 64 bits, with every lane active and with some.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_subgroup_extended_types_int8 : require
#extension GL_EXT_shader_subgroup_extended_types_int16 : require
#extension GL_EXT_shader_subgroup_extended_types_int64 : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_vote : require
#include "../include/compute.glsl"

#define FORMS(op, x) subgroup##op(x), subgroupInclusive##op(x), subgroupExclusive##op(x), subgroupClustered##op(x, 4)

void put64(u64vec4 x) { put(uvec4(x) + uvec4(x >> 32) * 0x9e3779b9u); }

void main() {
    uvec4 w = bits();
    int8_t small = int8_t(w.x >> 9) * int8_t(3);
    uint16_t medium = uint16_t(w.y >> 9) + uint16_t(w.z);
    uint64_t large = pack64(w.zw);
    put(ivec4(FORMS(Add, small))); put(ivec4(FORMS(Min, small))); put(ivec4(FORMS(Max, small)));
    put(uvec4(FORMS(Mul, medium))); put(uvec4(FORMS(Min, medium))); put(uvec4(FORMS(And, medium)));
    put(ivec4(subgroupShuffleXor(i8vec2(small, -small), 1), subgroupAllEqual(medium * uint16_t(0x8000)), 0));
    put64(u64vec4(FORMS(Add, large))); put64(u64vec4(FORMS(Xor, large)));
    put64(u64vec4(subgroupShuffleXor(u64vec3(large, 1, ~large), 2), subgroupAllEqual(large >> 63)));
    if (w.x >> 30 != 0) {
        put64(u64vec4(FORMS(Max, int64_t(large))));
        put64(u64vec4(subgroupMin(large), subgroupExclusiveMin(large), subgroupInclusiveMul(large | 1ul), 0));
    }
}
