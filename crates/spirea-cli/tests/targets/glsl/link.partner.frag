#version 450
layout(set = 0, binding = 0) uniform View { vec4 fog; } view;
layout(location = 0) flat in vec3 tint;
layout(location = 2, component = 1) in float weight;
layout(location = 3) in float missing;
layout(location = 0) out vec4 color;
void main() { color = view.fog + vec4(tint * weight, missing); }
