// The partner of clip-distance-input.frag. Only the sixth distance clips, at the last row.
#version 450
out gl_PerVertex { vec4 gl_Position; float gl_ClipDistance[6]; };
void main() {
    vec2 uv = vec2((gl_VertexIndex << 1) & 2, gl_VertexIndex & 2);
    gl_Position = vec4(uv * 2.0 - 1.0, 0, 1) * (1.0 + uv.x);
    for (int i = 0; i < 5; i++) gl_ClipDistance[i] = 1.0 + float(i);
    gl_ClipDistance[5] = (3.0 - 4.0 * uv.y) * (1.0 + uv.x);
}
