#version 310 es
layout(location = 0) out vec4 color;
highp bool flag;
void main() {
}
