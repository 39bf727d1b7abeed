// Numbers of every size in buffers, push constants and workgroup memory. Neighbours in a word have different writers.
// Options: --target-env vulkan1.2
// Options: --immediates --f16-as-f32
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_scalar_block_layout : require
#include "../include/compute.glsl"

struct Mixed { int8_t a; u8vec3 b; uint16_t c; float16_t d; i16vec3 e; u8vec4 f; f16vec2 g; int64_t h; u64vec2 i; };
layout(binding = 3, std140) uniform Padded { Mixed padded; uint8_t spaced[3]; };
layout(binding = 4, scalar) readonly buffer Tight { uint8_t first; Mixed tight[3]; i8vec3 rest[]; };
layout(binding = 5, std430) buffer Aligned { Mixed aligned[32]; };
layout(binding = 6, scalar) buffer Shared {
    uint count;
    int8_t bytes[33];
    uint16_t shorts[32];
    float16_t halves[32];
    u8vec3 triples[32];
    u16vec2 pairs[16];
    Mixed copies[32];
};
layout(binding = 7) readonly buffer AsBytes { uint8_t as_bytes[]; };
layout(binding = 7) readonly buffer AsWords { uint as_words[]; };
layout(push_constant) uniform Pushed { i8vec2 small; uint16_t medium; uint64_t large; };
shared u8vec4 exchanged[4];
shared i64vec2 long_exchanged[8];

void show(Mixed it) {
    put(ivec4(it.a, it.b) + 4 * ivec4(it.c, it.e) + 16 * ivec4(it.f));
    put(vec4(it.d, it.g, 0));
    put(uvec4(it.h, it.h >> 32, it.i.x >> 16, it.i.y >> 32));
}

void main() {
    uvec4 w = bits() >> 7;
    uint lane = gl_LocalInvocationIndex;
    show(padded);
    show(tight[below(3)]);
    put(ivec4(first + spaced[below(3)], rest[below(20)]));
    put(uvec4(rest.length(), tight[below(3)].e[below(3)], as_bytes[below(99)], as_words[below(25)]));
    put(ivec4(small, medium, large >> 20));

    f16vec3 h = f16vec3(w.xyz & 1023u) / 8.0hf;
    aligned[ID] = Mixed(int8_t(w.x), u8vec3(w.yzw), uint16_t(w.y), h.x, i16vec3(w.zwx), u8vec4(w), h.yz,
                        -int64_t(w.x) << 20, u64vec2(w.zw) << 30);
    aligned[ID].f[below(4)] += uint8_t(200);
    aligned[ID].i[below(2)] *= 77ul;
    show(aligned[ID]);
    copies[ID] = aligned[ID];
    bytes[ID] = int8_t(w.x);
    shorts[ID] += uint16_t(w.y);
    halves[ID] = h.z;
    triples[ID].zx = u8vec2(w.zw);
    pairs[ID / 2][ID % 2] = uint16_t(w.w);
    atomicAdd(count, w.x);
    put(ivec4(bytes[ID], shorts[ID], triples[ID].xy));

    exchanged[lane / 4][lane % 4] = uint8_t(w.x) + uint8_t(w.y);
    long_exchanged[lane / 2][lane % 2] = aligned[ID].h;
    barrier();
    put(uvec4(exchanged[below(4)]));
    put(ivec4(long_exchanged[below(8)] >> 24, 0, 0));
}
