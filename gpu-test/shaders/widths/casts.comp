// Bit casts between numbers of every size, and conversions between 64-bit integers and floats.
// Options: --target-env vulkan1.2
// Options: --f16-as-f32
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#include "../include/compute.glsl"

void put64(uint64_t x, int64_t y) { put(uvec4(unpack32(x), unpack32(y))); }

void main() {
    uvec4 w = bits(), v = bits();
    u8vec4 bytes = unpack8(w.x) + uint8_t(200);
    i16vec4 shorts = i16vec4(v >> 7) * int16_t(3);
    put(uvec4(bytes));
    put(ivec4(unpack8(int(w.y))));
    put(uvec4(unpack16(w.z), unpack16(int(w.w))));
    put(uvec4(unpack8(uint16_t(shorts.x)), unpack8(shorts.y)));
    put(uvec4(pack32(bytes), pack32(i8vec4(shorts)), pack32(shorts.xy), pack32(u16vec2(bytes.zw))));
    put(uvec4(pack16(bytes.xy), pack16(i8vec2(bytes.wz)), pack32(u8vec4(1, 2, 3, 254)), unpack8(0x01020304u)[below(4)]));
    put64(pack64(u16vec4(shorts)), pack64(shorts.wzyx));
    put(ivec4(unpack16(pack64(ivec2(w.xy)))));

    f16vec4 halves = f16vec4(floor(real() * 64.0) / 64.0);
    put(uvec4(float16BitsToUint16(halves.xyz), float16BitsToInt16(halves.w)));
    put(ivec4(float16BitsToInt16(halves)));
    u16vec4 normal = u16vec4(w >> 5) & uint16_t(0xbfff) | uint16_t(0x400);
    put(vec4(uint16BitsToFloat16(normal.x), int16BitsToFloat16(i16vec3(normal.yzw))));
    put(vec4(uint16BitsToFloat16(normal)));
    put(vec4(f16vec4(bytes)) + vec4(f16vec4(shorts >> 6)));
    put(ivec4(i8vec4(halves * 16.0hf)) + ivec4(i64vec4(halves)));

    u64vec4 longs = (u64vec4(w) << 32 | u64vec4(v)) >> u64vec4(bits() >> 26);
    put(floatBitsToUint(vec4(longs)));
    put(floatBitsToUint(vec4(-i64vec4(longs >> 1))));
    put(vec4(f16vec4(longs & 2047ul)));
    vec4 floats = unit() * exp2(vec4(below(64), below(64), below(63), below(63)));
    put64(uint64_t(floats.x), int64_t(floats.z));
    put64(uint64_t(floats.y), int64_t(-floats.w));
}
