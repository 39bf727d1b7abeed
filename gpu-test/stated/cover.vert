// The partner of a fragment shader that names none: one triangle over the whole target.
#version 450
layout(location = 0) out vec2 uv;
layout(location = 1) flat out int one;
void main() {
    uv = vec2((gl_VertexIndex << 1) & 2, gl_VertexIndex & 2);
    one = 1;
    gl_Position = vec4(uv * 2.0 - 1.0, 0, 1);
}
