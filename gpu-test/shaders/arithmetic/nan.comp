// Ordered and unordered comparisons, and the tests of NaN and infinity.
// Not on OpenGL: GLSL need not keep NaNs apart in comparisons, and Mesa does not.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_spirv_intrinsics : require
#include "../include/compute.glsl"

spirv_instruction(id = 181) bvec4 unordered_equal(vec4 a, vec4 b);
spirv_instruction(id = 182) bvec4 ordered_not_equal(vec4 a, vec4 b);
spirv_instruction(id = 185) bvec4 unordered_less(vec4 a, vec4 b);
spirv_instruction(id = 187) bvec4 unordered_greater(vec4 a, vec4 b);
spirv_instruction(id = 189) bvec4 unordered_less_equal(vec4 a, vec4 b);
spirv_instruction(id = 191) bvec4 unordered_greater_equal(vec4 a, vec4 b);
spirv_instruction(set = "GLSL.std.450", id = 79) vec4 number_min(vec4 a, vec4 b);
spirv_instruction(set = "GLSL.std.450", id = 80) vec4 number_max(vec4 a, vec4 b);
spirv_instruction(set = "GLSL.std.450", id = 81) vec4 number_clamp(vec4 a, vec4 low, vec4 high);

// A NaN, an infinity or one of a few numbers, so that equal pairs are common.
vec4 special() {
    const uint CHOICES[6] = uint[](0x7fc00000u, 0xffc00001u, 0x7f800000u, 0xff800000u, 0x3f800000u, 0xc0000000u);
    uvec4 pick = (bits() >> 8) % 6;
    return uintBitsToFloat(uvec4(CHOICES[pick.x], CHOICES[pick.y], CHOICES[pick.z], CHOICES[pick.w]));
}

void main() {
    vec4 a = special(), b = special();
    put(isnan(a)); put(isinf(a));
    put(equal(a, b)); put(notEqual(a, b)); put(lessThan(a, b)); put(greaterThanEqual(a, b));
    put(unordered_equal(a, b)); put(ordered_not_equal(a, b)); put(unordered_less(a, b)); put(unordered_greater(a, b));
    put(unordered_less_equal(a, b)); put(unordered_greater_equal(a, b));
    put(number_min(a, b)); put(number_max(a, b)); put(number_clamp(a, vec4(-1), vec4(0.5)));
    put(min(real(), 1.0 / 0.0)); put(lessThan(vec4(-1.0 / 0.0), a));
}
