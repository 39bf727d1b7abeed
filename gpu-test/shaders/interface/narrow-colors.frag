// Outputs with fewer components than their targets have channels.
#version 460
layout(location = 0) in vec4 at;
layout(location = 0) out vec3 three;
layout(location = 1) out uvec2 two;
layout(location = 2, component = 1) out float green;

void main() {
    three = at.zyx;
    two = uvec2(abs(at.xy) * 8);
    green = at.w;
}
