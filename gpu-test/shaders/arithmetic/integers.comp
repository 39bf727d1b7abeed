// The operations on integers and Booleans.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../include/compute.glsl"

void main() {
    uvec4 u = bits(), v = bits(), shift = bits() >> 27, small = (bits() >> 24) + 1;
    ivec4 s = ivec4(bits()), t = ivec4(bits());
    put(u + v); put(u - v); put(u * v); put(u / small); put(u % small); put(-u);
    put(s * t); put(s / ivec4(small)); put(s / -ivec4(small + 1)); put((s & 0x7fffffff) % ivec4(small)); put(-s);
    put(u << shift); put(u >> shift); put(s << ivec4(shift)); put(s >> shift); put(s >> shift.x); put(~u & v | u ^ small);
    put(abs(s)); put(sign(s)); put(min(s, t)); put(max(u, v)); put(clamp(s, -1000000000, 5)); put(clamp(u, small, small << 23));
    put(lessThan(u, v)); put(lessThan(s, t)); put(greaterThanEqual(s, t)); put(lessThanEqual(u, v)); put(equal(shift & 1, small & 1));
    put(bitCount(s)); put(bitfieldReverse(u)); put(findLSB(u << shift)); put(findMSB(u >> shift)); put(findMSB(s >> shift));
    put(ivec4(findLSB(shift.x / 32), findMSB(shift.x / 32), findMSB(int(shift.x / 32) - 1), 0));
    int offset = below(17), count = below(17);
    put(bitfieldExtract(u, offset, count)); put(bitfieldExtract(s, offset, count)); put(bitfieldInsert(s, t, offset, count));

    uvec4 high, low;
    put(uaddCarry(u, v, high)); put(high); put(usubBorrow(u, v, high)); put(high);
    umulExtended(u, v, high, low);
    put(high); put(low);
    ivec4 signed_high, signed_low;
    imulExtended(s, t, signed_high, signed_low);
    put(signed_high); put(signed_low);

    bvec4 p = lessThan(s, t);
    put(bvec4(any(p), all(not(p).xy), p.x ^^ p.y, p.z == p.w)); put(mix(u, v, p)); put(vec4(p));
    put(bvec4(p.x && below(2) == 0, p.y || below(2) == 0, false, false)); put(taken);
}
