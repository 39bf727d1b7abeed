// `b` has Offset 32.
#version 450
layout(binding = 0) uniform U { float a; layout(align = 32) float b; };
void main() { gl_Position = vec4(a + b); }
