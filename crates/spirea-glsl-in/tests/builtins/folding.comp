#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
// Only a true constant is a valid size.
#define HOLDS(claim) { int size[(claim) ? 1 : 0]; }

void main() {
    HOLDS(pow(2.0, 5.0) == 32.0 && atan(0.0, 1.0) == 0.0 && roundEven(2.5) == 2.0)
    HOLDS(mod(vec2(-1, 7), 3.0) == vec2(2, 1) && fract(-0.25) == 0.75 && sign(-0.5) == -1.0)
    HOLDS(clamp(ivec3(-5, 1, 9), 0, 4) == ivec3(0, 1, 4) && max(0xffffffffffffffffUL, 1UL) > 1UL)
    HOLDS(step(1.0, vec2(0.5, 1)) == vec2(0, 1) && smoothstep(0.0, 2.0, 1.0) == 0.5 && ldexp(3.0, 2) == 12.0)
    HOLDS(ldexp(1e-300lf, 1100) == 1.3582985290493859e31lf && log2(0.125) == -3.0 && exp2(-2.0) == 0.25)
    HOLDS(mix(vec2(0), vec2(4), 0.25) == vec2(1) && mix(ivec2(1), ivec2(2), bvec2(false, true)) == ivec2(1, 2))
    HOLDS(distance(vec2(1), vec2(4, 5)) == 5.0 && cross(vec3(1, 0, 0), vec3(0, 1, 0)) == vec3(0, 0, 1))
    HOLDS(reflect(vec2(1, -1), vec2(0, 1)) == vec2(1) && refract(vec2(1, 0), vec2(0, 1), 2.0) == vec2(0))
    HOLDS(determinant(mat2(1, 2, 3, 4)) == -2.0 && inverse(mat2(1, 2, 3, 4)) == mat2(-2, 1, 1.5, -0.5))
    HOLDS(transpose(mat2x3(1, 2, 3, 4, 5, 6)) == mat3x2(1, 4, 2, 5, 3, 6))
    HOLDS(outerProduct(vec2(1, 2), vec3(1, 2, 3)) == mat3x2(1, 2, 2, 4, 3, 6))
    HOLDS(all(not(lessThan(uvec2(-1), uvec2(1)))) && isinf(uintBitsToFloat(0x7f800000u)))
    HOLDS(findMSB(-1) == -1 && findMSB(-256) == 7 && findMSB(0xffffffffu) == 31 && findLSB(0) == -1)
    HOLDS(bitCount(int8_t(-1)) == 8 && bitfieldReverse(1u) == 0x80000000u && bitfieldReverse(uint8_t(1)) == 128)
    HOLDS(bitCount(-1L) == 64 && findMSB(1UL << 40) == 40)
    HOLDS(bitfieldExtract(0xf0, 4, 4) == -1 && bitfieldInsert(0u, 0xffu, 4, 4) == 0xf0u)
    HOLDS(packHalf2x16(vec2(1, -2)) == 0xc0003c00u && unpackSnorm4x8(0x7f81u).xy == vec2(-1, 1))
    HOLDS(floatBitsToUint(1.0) == 0x3f800000u && unpack8(0x04030201u) == u8vec4(1, 2, 3, 4))
    int varying_size[abs(gl_LocalInvocationID.x) > 0 ? 1 : 2]; //! constant
}
