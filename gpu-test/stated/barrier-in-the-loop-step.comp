// Right: a barrier in a loop's step is reached by every invocation, after a `continue` that only some take.
// Expect: 0 = 2 1 2 1
#version 450
layout(local_size_x = 4) in;
layout(binding = 0) buffer Result { int v[]; };
shared int turns[4];
void meet() { barrier(); }
void main() {
    int me = int(gl_LocalInvocationIndex);
    turns[me] = 0;
    for (int i = 0; i < 3; i++, meet()) {
        if (((me + i) & 1) == 0) continue;
        turns[me]++;
    }
    v[me] = turns[3 - me];
}
