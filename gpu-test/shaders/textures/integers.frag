// Samples of integer textures, under each address mode, at each level, and beside a gather through the same sampler.
#version 460

layout(binding = 0) uniform usampler2D repeated;
layout(binding = 1) uniform isampler2D mirrored;
layout(binding = 2) uniform usampler2DArray clamped;
layout(binding = 3) uniform usampler3D volume;
layout(binding = 4) uniform isampler1D row;
layout(binding = 5) uniform utexture2D apart;
layout(binding = 6) uniform sampler nearest;
layout(location = 0) flat in vec4 random;
layout(location = 0) out uvec4 results[4];

void main() {
    // No coordinate is near the edge of a texel, and no level of detail near that of a level.
    vec2 at = (floor(gl_FragCoord.xy) * 3.0 - 30.0 + 0.5) / vec2(16, 8);
    float level = floor(gl_FragCoord.x / 4.0) - 1.0 + 0.25;
    results[0] = textureLod(repeated, at, level) + 4 * textureOffset(repeated, at, ivec2(-3, 2))
        + 16 * textureGather(repeated, at + 0.01) + 64 * texture(repeated, at, -1.0);
    results[1] = uvec4(textureLod(mirrored, at, level) + 4 * textureProjLod(mirrored, vec3(at * 2.0, 2.0), 1.0)
        + 16 * textureGrad(mirrored, at, vec2(0.25, 0), vec2(0, 0.125)));
    results[2] = textureLod(clamped, vec3(at, level + random.x * 0.1), level) + 4 * textureLod(volume, at.xyx, level);
    results[3] = uvec4(textureLod(row, at.x, level)) + 4 * texture(usampler2D(apart, nearest), at);
}
