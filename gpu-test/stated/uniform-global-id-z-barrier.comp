// Right: local_size_z is 1, so every invocation reaches the barrier or none does.
// Run: inside
// Given: push-constants = 1
// Expect: 0 = 63 62 61 60
// Run: outside
// Expect: 0 = 0 0 0 0
#version 450
layout(local_size_x = 64) in;
layout(push_constant) uniform P { uint layers; };
layout(binding = 0) buffer Out { uint o[]; };
shared uint s[64];
void main() {
    if (gl_GlobalInvocationID.z >= layers) return;
    s[gl_LocalInvocationID.x] = gl_LocalInvocationID.x;
    barrier();
    o[gl_GlobalInvocationID.x] = s[63 - gl_LocalInvocationID.x];
}
