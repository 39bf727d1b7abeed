#version 450
layout(set = 0, binding = 0) uniform Own { vec4 scale; } own;
layout(set = 1, binding = 4) uniform Shared { vec4 offset; } both;
layout(location = 0) in vec2 tint;
layout(location = 0) out vec4 color;
void main() { color = tint.xyxy * own.scale + both.offset; }
