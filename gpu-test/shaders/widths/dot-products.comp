// Dot products of integers of 8, 16 and 64 bits.
// Options: --target-env vulkan1.3
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_integer_dot_product : require
#include "../include/compute.glsl"

void main() {
    uvec4 w = bits(), v = bits();
    u8vec4 u = unpack8(w.x);
    i8vec4 s = unpack8(int(w.y));
    i16vec3 t = i16vec3(v.xyz >> 9) >> 1;
    put(ivec4(dotEXT(u, unpack8(w.z)), dotEXT(s, unpack8(int(w.w))), dotEXT(s, u), dotEXT(s.xy + s.zw, s.wx)));
    put(ivec4(dotEXT(t, t.zxy), dotAccSatEXT(t, t, int(v.w) | 0x7c000000), dotAccSatEXT(u, u, v.w | 0xffff0000u), 0));
    i64vec2 l = i64vec2(ivec2(w.xy) >> 2);
    int64_t total = int64_t(int(v.x)) << 32;
    put(ivec4(unpack32(dotEXT(l, l.yx)), unpack32(dotAccSatEXT(l, l, total))));
}
