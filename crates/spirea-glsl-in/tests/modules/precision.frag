#version 320 es
precision mediump float;

layout(binding = 0) uniform sampler2D picture;
layout(location = 0) in highp vec2 uv;
layout(location = 1) in float gain;
layout(location = 0) precise out vec4 color;

void main() {
    float bias = gain * gain + 0.5;
    float limit = gain * 2.0;
    if (limit > 1.0) discard;
    color = texture(picture, uv) * bias;
}
