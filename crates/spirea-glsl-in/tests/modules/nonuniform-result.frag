// The access chain and the sampler are NonUniform, with SampledImageArrayNonUniformIndexing.
#version 460
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) uniform sampler2D textures[];
layout(location = 0) flat in int material;
layout(location = 0) out vec4 color;
nonuniformEXT int pick() { return material; }
void main() { color = texture(textures[pick()], vec2(0)); }
