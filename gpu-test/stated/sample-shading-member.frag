// Right: a `sample` member makes it run for each sample, with one bit of the coverage.
// Samples: 4
// Expect: 2 = 16 16
#version 450
layout(location = 0) in Varyings { vec2 uv; flat sample int one; };
layout(binding = 2) buffer O { uint u[]; } o;
layout(location = 0) out vec4 color;
void main() {
    atomicAdd(o.u[0], uint(one));
    atomicAdd(o.u[1], uint(bitCount(gl_SampleMaskIn[0])));
    color = vec4(uv, 0, 1);
}
