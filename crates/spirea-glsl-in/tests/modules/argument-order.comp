// Each l-value is chosen in its turn. With a[i] = i, o[0..5] are 1, 6, 0, 307, 2 and 9.
#version 450
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer In { uint a[]; };
layout(binding = 2) buffer Out { uint o[]; };
void join(inout uint first, uint second) { first = first * 100u + second; }
void set(out uint target, uint value) { target = value; }
void main() {
    uint at = a[0], low[2] = uint[](0u, 0u);
    umulExtended(a[2], 0x80000003u, at, low[at]);
    o[0] = at; o[1] = low[0]; o[2] = low[1];
    uint n = a[3];
    join(n, n = 7u);
    o[3] = n;
    set(low[at++], at);
    o[4] = low[1];
    o[5] = uvec3(at++, at++, at++).y * 3u;
}
