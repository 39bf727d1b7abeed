// One sampler for textures that can be filtered and for those that cannot.
// Options: --depth 0:2 --unfilterable 0:3
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../include/fragment.glsl"

layout(binding = 0) uniform sampler common_sampler;
layout(binding = 1) uniform texture2D albedo;
layout(binding = 2) uniform texture2D depths;
layout(binding = 3) uniform texture2D unfilterable;
layout(binding = 4) uniform utexture2D integers;

void main() {
    put(texture(sampler2D(albedo, common_sampler), at.xy));
    put(texture(sampler2D(depths, common_sampler), at.xy));
    put(texture(sampler2D(unfilterable, common_sampler), at.xy));
    put(vec4(textureGather(usampler2D(integers, common_sampler), at.xy)));
    finish();
}
