// Points of many sizes, as quads. Each edge is on the grid of subpixels, so that no rounding decides a pixel.
// Options: --point-quads
// Options: --point-quads --no-flip-y --built-in-location 5
#version 460

layout(location = 0) in vec4 at;
layout(location = 1) in vec4 tint;
layout(location = 0) out vec4 color;
layout(location = 1) flat out ivec2 indices;

ivec2 own_indices() { return ivec2(gl_VertexIndex, gl_InstanceIndex); }

void main() {
    // Some centres are out of view.
    vec2 pixel = floor(at.xy * 15.0) + 0.3125;
    gl_Position = vec4(pixel / 12.0, at.z * 0.5 + 0.5, 1.0) * at.w;
    color = tint;
    indices = own_indices();
    gl_PointSize = 0.25;
    if (tint.x < -0.5) return;
    gl_PointSize = 1.0 + floor(abs(tint.y) * 16.0) / 2.0;
}
