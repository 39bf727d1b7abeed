// The texture is textures[0], and the coordinate is vec2(1).
#version 460
layout(binding = 0) uniform texture2D textures[2];
layout(binding = 1) uniform sampler linear;
layout(location = 0) out vec4 color;
void main() {
    int i = 0;
    color = texture(sampler2D(textures[i++], linear), vec2(i++));
}
