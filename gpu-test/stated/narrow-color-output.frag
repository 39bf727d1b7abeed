// Right: it draws to a target with more channels than its output.
// Target: rgba8unorm
// Expect: color = 1.0 1.0 1.0 _
#version 450
layout(location = 0) out vec3 color;
void main() { color = vec3(1); }
