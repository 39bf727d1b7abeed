#version 450
uniform vec3 tint;
#ifdef CLASHES
uniform int spacing;
#else
uniform float spacing;
#endif
out vec3 color;

void main() { color = tint * spacing; }
