// Where each of four samples is in its pixel.
#version 460

layout(location = 0) flat in vec4 weights;
layout(location = 0) out vec4 color;

void main() {
    color = vec4(gl_SamplePosition, gl_SamplePosition * float(gl_SampleID * gl_SampleID)) * weights;
}
