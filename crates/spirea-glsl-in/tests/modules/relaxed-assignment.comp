// The OpFSub is not RelaxedPrecision: with a[i] = i, o[0] is 1.
#version 450
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer In { uint a[]; };
layout(binding = 2) buffer Out { uint o[]; };
void main() {
    highp float far = float(a[2]) + 4095.0, near = float(a[1]) + 4095.0;
    mediump float gap = far - near;
    o[0] = uint(gap);
}
