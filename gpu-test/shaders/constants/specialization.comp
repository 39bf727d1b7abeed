// Overrides, their expressions, a workgroup size, and lengths that can and cannot stay open.
// Options: --target-env vulkan1.0
// Options: --target-env vulkan1.3 --spec-const 6=5 --spec-const 1=-9
#version 460
#extension GL_GOOGLE_include_directive : require
layout(local_size_x = 16, local_size_x_id = 0) in;
#define OWN_WORKGROUP_SIZE
#include "../include/compute.glsl"

layout(constant_id = 1) const int SIGNED = -7;
layout(constant_id = 2) const uint UNSIGNED = 5;
layout(constant_id = 3) const float FLOAT = 0.3;
layout(constant_id = 4) const bool FLAG = true;
layout(constant_id = 70000) const int SHARED_LENGTH = 20;
layout(constant_id = 6) const int LOCAL_LENGTH = 3;

const int MIXED = SIGNED * 3 / 2 + int(UNSIGNED << 2) - (SIGNED >> 1);
const uint WRAPPED = uint(SIGNED) * 0x10000001u ^ ~UNSIGNED % 11;
const bool DECIDED = FLAG != (SIGNED < -6 == UNSIGNED >= 5);
const ivec3 VECTOR = ivec3(SIGNED, MIXED, 4).zxy + ivec3(FLAG ? 1 : -1);
shared float pool[SHARED_LENGTH];

void main() {
    put(ivec4(MIXED, WRAPPED, DECIDED, -SIGNED % 4));
    put(ivec4(VECTOR, gl_WorkGroupSize.x));
    float local[LOCAL_LENGTH + 1];
    for (int i = 0; i < local.length(); i++) local[i] = unit().x * FLOAT;
    pool[SHARED_LENGTH - 1 - gl_LocalInvocationIndex] = local[LOCAL_LENGTH];
    barrier();
    put(pool[SHARED_LENGTH - 2] + pool.length());
}
