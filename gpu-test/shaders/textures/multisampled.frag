// Multisampled textures and subpass inputs.
// Options: --depth 0:2
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../include/fragment.glsl"

layout(binding = 0) uniform sampler2DMS floats;
layout(binding = 1) uniform usampler2DMS integers;
layout(binding = 2) uniform sampler2DMS depths;
layout(binding = 3, input_attachment_index = 0) uniform subpassInput earlier;
layout(binding = 4, input_attachment_index = 2) uniform isubpassInput earlier_integers;
layout(binding = 5, input_attachment_index = 3) uniform subpassInputMS earlier_samples;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.yx);
    int which = pixel.x + pixel.y & 3;
    put(texelFetch(floats, pixel, which)); put(vec4(texelFetch(integers, pixel, which))); put(texelFetch(depths, pixel, which).x);
    put(vec4(textureSize(floats), textureSamples(floats), textureSamples(depths)));
    put(subpassLoad(earlier)); put(vec4(subpassLoad(earlier_integers))); put(subpassLoad(earlier_samples, which));
    finish();
}
