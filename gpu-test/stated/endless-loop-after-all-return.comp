// Right: every invocation returns, so none comes to the loop, which would never end.
// Given: 0 = 4 0
// Expect: 1 = 1 1 1 1
#version 450
layout(local_size_x = 4) in;
layout(binding = 0) uniform Given { uint count, stride; };
layout(binding = 1) buffer Result { uint v[]; };
void main() {
    uint me = gl_LocalInvocationIndex;
    v[me] = 1;
    if (me < count) return;
    for (uint i = 0; i < count; i += stride) {
        barrier();
        v[me] = 2;
    }
}
