// Right: the partner of packed-components.frag. It gives x = 0.25.
#version 450
layout(location = 0) out vec4 unread;
layout(location = 1, component = 0) out float x;
layout(location = 1, component = 1) out vec3 yzw;
layout(location = 2) out float unwritten;
void main() {
    x = 0.25;
    yzw = vec3(1);
    unread = vec4(1);
    gl_Position = vec4(vec2((gl_VertexIndex << 1) & 2, gl_VertexIndex & 2) * 2.0 - 1.0, 0, 1);
}
