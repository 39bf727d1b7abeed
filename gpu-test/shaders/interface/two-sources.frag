// Dual-source blending.
#version 460
layout(location = 0) in vec4 at;
layout(location = 0, index = 0) out vec4 color;
layout(location = 0, index = 1) out vec4 factor;

void main() {
    color = at;
    factor = fract(at.wzyx * 3);
}
