// Integer dot products, packed and saturating.
// Options: --target-env vulkan1.3
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_integer_dot_product : require
#include "../include/compute.glsl"

void main() {
    uvec4 u = bits() >> 18, v = bits() >> 18, w = bits();
    ivec4 s = ivec4(bits()) >> 18, t = ivec4(bits()) >> 18, total = ivec4(bits());
    put(ivec4(dotEXT(u, v), dotEXT(s, t), dotEXT(s, u), dotEXT(u.xy, v.xy)));
    put(ivec4(dotPacked4x8EXT(w.x, w.y), dotPacked4x8EXT(total.x, total.y), dotPacked4x8EXT(total.z, w.z), 0));
    put(ivec4(dotAccSatEXT(u, v, w.x | 0xe0000000u), dotAccSatEXT(s, t, total.x | 0x7c000000), dotAccSatEXT(s, u, total.y & 0x83ffffff), 0));
    put(ivec4(dotPacked4x8AccSatEXT(w.x, w.y, w.z | 0xffff0000u), dotPacked4x8AccSatEXT(total.x, total.y, total.z | 0x7fffe000), 0, 0));
}
