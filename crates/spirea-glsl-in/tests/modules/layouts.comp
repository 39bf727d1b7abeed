#version 450
struct Item { bool is_on; vec3 tint; float weights[2]; mat2x3 turn; };

layout(binding = 0, row_major) uniform Source { Item source; };
layout(binding = 1) buffer Target { layout(offset = 16) Item target; };

void main() {
    target = source;
    target.tint.zx = vec2(1.0, 2.0);
}
