// Right: rows, facing and the signs of derivatives are Vulkan's, with a viewport of either height.
// Run: with a positive height
// Expect: 2 = 0 1 2 3 0 0.25
// Run: with a negative height
// Options: --no-flip-y
// Expect: 2 = 3 2 1 0 1 -0.25
#version 450
layout(location = 0) in vec2 uv;
layout(binding = 2) buffer O { uint rows[4]; uint is_front; float slope; } o;
layout(location = 0) out vec4 color;
void main() {
    o.rows[int(gl_FragCoord.y)] = uint(uv.y * 4.0);
    o.is_front = uint(gl_FrontFacing);
    o.slope = dFdy(uv.y);
    color = vec4(1);
}
