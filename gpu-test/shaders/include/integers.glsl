// Every operation on integers of one type. T and T4 are its scalar and its vector, and BITS is its width.
// The shader gives `T4 any_value()`, and `record`, which shows every bit of a T4.

// Sizes of every order, so that quotients and comparisons are not all alike.
T4 operand() { return any_value() >> T4(bits() >> 8 & (BITS - 1u)); }
T4 divisor() { T4 x = operand(); return mix(x, T4(3), lessThan(x + T(1), T4(2))); }

struct Kept { T one; T4 four; T some[3]; };
T twice(T x, inout Kept kept) { kept.some[below(3)] += x; return x + x; }

void operate() {
    T4 a = any_value(), b = operand(), c = operand(), d = divisor();
    uvec4 distance = bits() >> 8 & (BITS - 1u);
    record(a + b);
    record(a - b);
    record(a * b + c);
    record(-a ^ ~b | c & a);
    record(a / d);
    record(c / d);
    record((a >> 1 & ~(T(1) << (BITS - 1))) % ((b & T(63)) + T(1)));
    record(T4(a.x / T(8), b.y / T(7), T(a.z + b.z) / T(3), T(a.w * T(5)) >> 2));
    record(a << distance);
    record((a + b) >> T4(distance));
    record(T4(a.x << 3, a.y >> (BITS - 3), a.z << (BITS / 2), a.w >> (BITS / 2)));
    record(min(a + a, b) + max(c * c, a));
    record(clamp(a, min(b, c), max(b, c)));
    record(mix(a, b, lessThan(b, c)).wzxy);
    put(uvec4(lessThan(a + b, c)) + 2 * uvec4(greaterThanEqual(b, c)) + 4 * uvec4(lessThanEqual(a ^ T(1), a))
        + 8 * uvec4(greaterThan(-b, c)) + 16 * uvec4(equal(b + c, c)) + 32 * uvec4(notEqual(b, c)));
#ifdef SIGNED
    record(abs(a >> 1) * sign(b));
#endif

    put(uvec4(a + b));
    put(ivec4(a * b) & 0x1ff);
    put(uvec4(a - b) >> 3 & 15u);
    put(uvec4(u8vec4(a * b)) << 8 ^ uvec4(i8vec4(a - c)));
    put(uvec4(u16vec4(a + b)) + uvec4(i16vec4(a << 1)));
    put(uvec4((i64vec4(a - b) ^ i64vec4(u64vec4(b + c)) << 5) >> 20));
    put(vec4(a + b));
    record(T4(unit() * 120.0));
    record(T4(bvec4(b)));

    Kept kept = Kept(a.x + b.x, a * c, T[](b.y, b.z - c.z, T(200)));
    kept.four[below(4)] = twice(a.y - c.y, kept);
    record(kept.four);
    record(T4(kept.one, kept.some[below(3)], kept.some[2], (a + c)[below(4)]));
}
