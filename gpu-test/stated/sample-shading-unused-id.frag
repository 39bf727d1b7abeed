// Right: it runs once for each sample, since SampleId is statically used.
// Samples: 4
// Expect: 2 = 16
#version 450
layout(binding = 2) buffer O { uint u[]; } o;
layout(location = 0) out vec4 color;
void main() { int force = gl_SampleID; atomicAdd(o.u[0], 1u); color = vec4(1); }
