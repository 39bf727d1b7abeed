// Right: with no input of a sample, it runs once for each pixel, and can see several samples covered.
// Samples: 4
// Expect: 2 = 1
#version 450
layout(binding = 2) buffer O { uint u[]; } o;
layout(location = 0) out vec4 color;
void main() { atomicOr(o.u[0], uint(bitCount(gl_SampleMaskIn[0]) > 1)); color = vec4(1); }
