// Right: a barrier that only orders memory may stand in a branch that some invocations take.
// Expect: 0 = 7 9 16 16 16 16
#version 450
layout(local_size_x = 4) in;
layout(binding = 0) buffer Out { uint first, second, sums[]; };
shared uint third;
void main() {
    if (gl_LocalInvocationIndex == 0) {
        first = 7;
        memoryBarrierBuffer();
    } else if (gl_LocalInvocationIndex == 1) {
        third = second = 9;
        memoryBarrierShared();
    }
    barrier();
    sums[gl_LocalInvocationIndex] = first + third;
}
