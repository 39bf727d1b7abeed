// Storage images of each dimension and access, with and without a format.
// Options: --allow device-barrier
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_image_load_formatted : require
#include "../include/compute.glsl"

layout(binding = 3, rgba8) uniform writeonly image2D colors;
layout(binding = 4, r32i) uniform coherent iimage3D volume;
layout(binding = 5, rg32ui) uniform writeonly uimage1D line;
layout(binding = 6, r32f) uniform image1DArray lines;
layout(binding = 7, rgba16f) uniform writeonly imageCubeArray cubes;
layout(binding = 8, rgba8_snorm) uniform readonly imageCube cube;
layout(binding = 9) uniform writeonly uimage2DArray formatless;
layout(binding = 10) uniform readonly image2D only_read;

void main() {
    ivec2 own = ivec2(ID % 8, ID / 8);
    imageStore(colors, own, imageLoad(only_read, own.yx));
    imageStore(volume, ivec3(own, 2), ivec4(bits()));
    memoryBarrierImage();
    barrier();
    put(imageLoad(volume, ivec3(own ^ 1, 2)));
    if (ID < 16) imageStore(line, int(ID), bits());
    imageStore(lines, own, imageLoad(lines, own) * 2);
    imageStore(cubes, ivec3(own, below(12)), real());
    put(imageLoad(cube, ivec3(own, below(6))));
    imageStore(formatless, ivec3(own, below(5)), bits());
    put(ivec4(imageSize(volume), imageSize(line))); put(ivec4(imageSize(lines), imageSize(cube)));
    put(ivec4(imageSize(cubes), imageSize(formatless).z));
}
