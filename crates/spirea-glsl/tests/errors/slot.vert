#version 450
layout(location = 0) in mat2 turn;
layout(location = 1) in vec2 shift;
out vec4 color;
uniform sampler2D heights;
void main() {
}
