// Right: the workgroup is 1 deep, so each barrier is reached by every invocation, however the id's z comes to its test.
// Given: push-constants = 0 0 5
// Expect: 0 = 5 5 5 5
#version 450
layout(local_size_x = 4) in;
layout(push_constant) uniform P { uvec3 base; };
layout(binding = 0) buffer Out { uint o[]; };
uvec3 saved;
void count() { barrier(); o[gl_LocalInvocationIndex]++; }
void by_argument(uvec3 id) { if (id.z < base.z) count(); }
void by_global() { if (saved.z < base.z) count(); }
void main() {
    by_argument(gl_GlobalInvocationID);
    saved = gl_GlobalInvocationID;
    by_global();
    uvec3 moved = gl_GlobalInvocationID + base;
    moved.x *= 4;
    if (moved.z == 5) count();
    if (vec3(gl_LocalInvocationID).z == 0.0) count();
    if (uvec2(gl_GlobalInvocationID.x, gl_GlobalInvocationID.z).y < base.z) count();
    if (moved.z != 5) count();
}
