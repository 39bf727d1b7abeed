// Right: arguments are evaluated left to right, so the texture is textures[0].
// Given: 0:0 = 0.25
// Given: 0:1 = 0.75
// Expect: color = 0.25 0.25 0.25 0.25
#version 460
layout(binding = 0) uniform texture2D textures[2];
layout(binding = 1) uniform sampler linear;
layout(location = 0) out vec4 color;
void main() {
    int i = 0;
    color = texture(sampler2D(textures[i++], linear), vec2(i++));
}
