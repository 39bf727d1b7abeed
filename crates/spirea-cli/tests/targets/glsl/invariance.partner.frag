#version 450
layout(location = 0) in vec2 at;
layout(location = 0) out vec2 color;
void main() { color = at; }
