#version 450
layout(location = 0) out vec2 color;
void main() { color = gl_PointCoord; }
