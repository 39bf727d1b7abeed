// Right: the partner of sample-shading-flat.frag. It gives id = 1.
#version 450
layout(location = 0) flat out int id;
void main() { vec2 uv = vec2((gl_VertexIndex << 1) & 2, gl_VertexIndex & 2); id=1; gl_Position = vec4(uv * 2.0 - 1.0, 0, 1); }
