// Right: each sample has only its own bit of the coverage.
// Samples: 4
// Expect: 2 = 1 2 4 8
#version 450
layout(binding = 2) buffer O { uint u[]; } o;
layout(location = 0) out vec4 color;
void main() { o.u[gl_SampleID] = gl_SampleMaskIn[0]; color = vec4(gl_SampleID); }
