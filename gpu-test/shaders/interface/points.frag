// A sprite on each point.
// Options: --point-quads
#version 460

layout(binding = 0) uniform sampler2D sprite;
layout(location = 0) in vec4 tint;
layout(location = 0) out vec4 color;
layout(location = 1) out vec4 coord;

float radius() { return length(gl_PointCoord - 0.5); }

void main() {
    if (radius() > 0.55) discard;
    color = textureLod(sprite, gl_PointCoord, 0.0) * tint;
    coord = vec4(gl_PointCoord, dFdx(gl_PointCoord.x), dFdy(gl_PointCoord.y));
}
