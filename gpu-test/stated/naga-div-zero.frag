// Right: the division by zero is never reached.
// Expect: color = 0.0 0.0 0.0 0.0
#version 450
layout(location=0) in vec2 uv; layout(location=0) out vec4 o;
layout(location=1) flat in int n;
#define LIGHTS 0
void main() { o = vec4(0); if (LIGHTS > 0) o = vec4(n / LIGHTS); }
