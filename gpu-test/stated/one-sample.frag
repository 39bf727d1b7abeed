// Right: the only sample of a pixel is at its centre.
// Expect: color = 0.5 0.5 0.0 1.0
#version 450
layout(location = 0) out vec4 color;
void main() { color = vec4(gl_SamplePosition, 0, 1); }
