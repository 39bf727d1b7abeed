// The functions of floats.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../include/compute.glsl"

void main() {
    vec4 a = real(), b = real(), u = unit(), p = unit() + 0.25;
    put(a / p - a * b); put(-a); put(mod(a, p)); put(mod(a, -p.x)); put(mod(-7.5, b.x));
    put(round(a)); put(roundEven(floor(a * 2) / 2)); put(trunc(a)); put(floor(a)); put(ceil(a)); put(fract(a));
    put(abs(a) + sign(b)); put(min(a, b)); put(max(a, b.x)); put(clamp(a, -p, p)); put(mix(a, b, u)); put(mix(a, b, u.x));
    put(mix(a, b, lessThan(a, u))); put(step(a, b)); put(smoothstep(-p, p, b)); put(fma(a, b, u));
    put(radians(a) + degrees(u)); put(sin(a)); put(cos(a)); put(tan(u)); put(asin(u)); put(acos(u)); put(atan(a));
    put(atan(a, b)); put(sinh(a)); put(cosh(a)); put(tanh(a)); put(asinh(a)); put(acosh(p + 1)); put(atanh(u * 0.9));
    put(pow(p, a)); put(exp(a)); put(exp2(a)); put(log(p)); put(log2(p)); put(sqrt(p)); put(inversesqrt(p));
    vec4 whole;
    put(modf(a, whole)); put(whole);
    ivec4 exponent;
    put(frexp(a, exponent)); put(exponent); put(ldexp(b, exponent - 2));
    put(ivec4(a * 100)); put(uvec4(p * 1e9)); put(vec4(ivec4(bits()))); put(vec4(bits())); put(bvec4(trunc(a)));
    put(uvec4(packUnorm4x8(a), packSnorm4x8(b / 3), packUnorm2x16(u.xy), packSnorm2x16(a.xy / 3)));
    put(packHalf2x16(a.xy));
    uvec4 w = bits();
    put(unpackUnorm4x8(w.x)); put(unpackSnorm4x8(w.y)); put(vec4(unpackUnorm2x16(w.z), unpackSnorm2x16(w.w)));
    put(unpackHalf2x16(w.x & 0xbfffbfffu));
}
