// Each use of `i` sees the increments of the arguments to its left.
#version 460
#extension GL_ARB_sparse_texture2 : require
layout(binding = 0) uniform sampler2D textures[4];
layout(location = 0) in vec4 varyings;
layout(location = 0) out vec4 colors[4];
void main() {
    int i = 0;
    colors[0].xy = textureSize(textures[i++], i);
    sparseTextureARB(textures[0], vec2(0), colors[i++], float(i));
    colors[3].x = interpolateAtSample(varyings[i++], i);
}
