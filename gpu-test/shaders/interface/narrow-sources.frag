// Dual-source blending with outputs that have no alpha.
#version 460
layout(location = 0) in vec4 at;
layout(location = 0, index = 0) out vec3 color;
layout(location = 0, index = 1) out vec3 weight;

void main() {
    color = at.xyz;
    weight = at.wzy;
}
