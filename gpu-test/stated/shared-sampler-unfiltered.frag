// Right: `albedo` is filtered, though its sampler also reads a depth texture.
// Given: 1 = 0.0 0.0 0.0 0.0 1.0 1.0 1.0 1.0
// Given: 2 = 1.0
// Expect: color = 0.5 1.0 1.0 1.0
#version 450
layout(binding = 0) uniform sampler linear;
layout(binding = 1) uniform texture2D albedo;
layout(binding = 2) uniform texture2D shadow;
layout(binding = 3) uniform samplerShadow compare;
layout(location = 0) out vec4 color;
void main() {
    vec2 between_texels = vec2(1, 0.5) / vec2(textureSize(sampler2D(albedo, linear), 0));
    color.r = texture(sampler2D(albedo, linear), between_texels).r;
    color.g = texture(sampler2D(shadow, linear), between_texels).r;
    color.b = texture(sampler2DShadow(shadow, compare), vec3(between_texels, 0.5));
    color.a = 1.0;
}
