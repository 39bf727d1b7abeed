// Right: it runs once for each sample, since its interface has a `sample` input.
// Samples: 4
// Expect: 2 = 16
#version 450
layout(location = 0) sample in vec2 uv;
layout(binding = 2) buffer O { uint u[]; } o;
layout(location = 0) out vec4 color;
void main() { atomicAdd(o.u[0], 1u); color = vec4(1); }
