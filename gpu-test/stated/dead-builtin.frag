// Right: only an uncalled function names gl_SampleID, so the shader runs once for each pixel.
// Samples: 4
// Expect: 2 = 1
#version 450
layout(location = 0) out vec4 color;
int debug() { return gl_SampleID + gl_PrimitiveID; }
layout(binding = 2) buffer O { int has_several; };
void main() { atomicOr(has_several, int(bitCount(gl_SampleMaskIn[0]) > 1)); color = vec4(1); }
