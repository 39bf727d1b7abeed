#version 450
layout(location = 0) in vec3 position;

void main() {
    gl_Position = vec4(position, 1.0);
    gl_Position.y = -gl_Position.y;
}
