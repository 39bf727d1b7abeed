// The opcodes that GLSL's operators never give: other signs and other remainders.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_spirv_intrinsics : require
#include "../include/compute.glsl"

spirv_instruction(id = 116) vec4 quantize(vec4 a);
spirv_instruction(id = 126) uvec4 negate_signed(uvec4 a);
spirv_instruction(id = 135) uvec4 divide_signed(uvec4 a, ivec4 b);
spirv_instruction(id = 138) ivec4 remainder(ivec4 a, ivec4 b);
spirv_instruction(id = 139) ivec4 modulo(ivec4 a, ivec4 b);
spirv_instruction(id = 140) vec4 remainder(vec4 a, vec4 b);
spirv_instruction(id = 111) vec4 from_signed(uvec4 a);
spirv_instruction(id = 112) vec4 from_unsigned(ivec4 a);
spirv_instruction(id = 110) uvec4 to_signed(vec4 a);
spirv_instruction(id = 176) bvec4 less_unsigned(ivec4 a, uvec4 b);
spirv_instruction(id = 177) bvec4 less_signed(uvec4 a, uvec4 b);
spirv_instruction(id = 194) ivec4 shift_logical(ivec4 a, ivec4 b);
spirv_instruction(id = 195) uvec4 shift_arithmetic(uvec4 a, ivec4 b);
spirv_instruction(id = 202) uvec4 extract_signed(uvec4 a, int offset, uint count);
spirv_instruction(set = "GLSL.std.450", id = 5) uvec4 abs_signed(uvec4 a);
spirv_instruction(set = "GLSL.std.450", id = 38) ivec4 min_unsigned(ivec4 a, ivec4 b);
spirv_instruction(set = "GLSL.std.450", id = 42) uvec4 max_signed(uvec4 a, uvec4 b);
spirv_instruction(set = "GLSL.std.450", id = 74) uvec4 msb_signed(uvec4 a);

void main() {
    uvec4 u = bits(), v = bits();
    ivec4 s = ivec4(bits()), t = ivec4(bits()), divisor = t >> 28 | 1, shift = ivec4(v >> 27);
    vec4 a = real();
    put(quantize(floor(a * 64) / 64)); put(negate_signed(u)); put(divide_signed(u, divisor));
    put(remainder(s, divisor)); put(modulo(s, divisor)); put(modulo(s, ivec4(7))); put(modulo(s, ivec4(-7)));
    put(remainder(a, vec4(divisor) / 4));
    put(from_signed(u)); put(from_unsigned(s)); put(to_signed(a));
    put(less_unsigned(s, u)); put(less_signed(u, v)); put(shift_logical(s, shift)); put(shift_arithmetic(u, shift));
    put(extract_signed(u, below(16), 9u)); put(abs_signed(u)); put(min_unsigned(s, t)); put(max_signed(u, v)); put(msb_signed(u));
}
