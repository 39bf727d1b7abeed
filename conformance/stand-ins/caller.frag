#version 450
layout(location = 0) out vec4 color;
layout(binding = 0) uniform Material { vec4 tint; };
void shade();
void main() { color = tint; shade(); }
