// Right: a barrier under workgroup memory that a helper reads is reached by every invocation.
// Given: 0 = scattered
// Expect: 2 = 3 2 1 0
#version 450
layout(local_size_x = 4) in;
layout(set = 0, binding = 0, std430) readonly buffer Source { float f[]; } src;
layout(set = 0, binding = 2, std430) buffer Result { int v[]; };
shared int mode;
shared int slots[4];
int get() { return mode; }
void main() {
    int me = int(gl_LocalInvocationIndex);
    if (me == 0) mode = int(src.f[0] > 0.0);
    barrier();
    if (get() == 1) { slots[me] = me; barrier(); v[me] = slots[3 - me]; }
}
