// The samples that a triangle covers.
#version 460
layout(location = 0) centroid in vec4 at;
layout(location = 0) out vec4 color;

void main() {
    color = fract(at * 8) + gl_SampleMaskIn[0];
}
