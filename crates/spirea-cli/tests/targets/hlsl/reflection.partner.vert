#version 450
layout(binding = 1) readonly buffer Data { vec4 at; } data;
void main() { gl_Position = data.at; }
