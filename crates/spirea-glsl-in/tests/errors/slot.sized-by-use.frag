#version 450
layout(location = 0) in vec4 colors[];
layout(location = 2) in vec4 other;
layout(location = 0) out vec4 color;
void main() { color = colors[2] + other; }

//> 2:30 glsl-slot: location 2 is already taken
