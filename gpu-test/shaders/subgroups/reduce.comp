// Reductions, scans and clusters, with every lane active and with some.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_clustered : require
#include "../include/compute.glsl"

#define FORMS(op, x) subgroup##op(x), subgroupInclusive##op(x), subgroupExclusive##op(x), subgroupClustered##op(x, 4)

void main() {
    float f = real().x;
    uint u = bits().x;
    int s = int(bits().x);
    put(vec4(FORMS(Add, f))); put(vec4(FORMS(Min, f))); put(vec4(FORMS(Max, f)));
    put(uvec4(FORMS(Mul, u))); put(uvec4(FORMS(Min, u))); put(uvec4(FORMS(And, u))); put(uvec4(FORMS(Xor, u)));
    put(bvec4(FORMS(And, f > -3))); put(bvec4(FORMS(Xor, f > 0)));
    if (f > -1) {
        put(ivec4(FORMS(Add, s))); put(ivec4(FORMS(Max, s))); put(ivec4(FORMS(Or, s)));
    }
}
