// Right: a call on the right of `&&` or `||` runs only when it is needed, and in its turn.
// Given: 0 = indices
// Expect: 2 = 1 2 1 23 0 234 1 23456
#version 450
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer In { uint a[]; };
layout(binding = 2) buffer Out { uint o[]; };
uint trail = 0u;
uint note(uint digit) { trail = trail * 10u + digit; return digit; }
void main() {
    bool yes = a[1] == 1u, no = a[0] == 1u, b = yes;
    b = b || note(1u) > 0u;
    b = b && note(2u) > 0u;
    o[0] = uint(b); o[1] = trail;
    o[2] = uint(no || note(3u) + trail == 26u); o[3] = trail;
    o[4] = uint(trail == 23u && note(4u) == 0u && note(9u) > 0u); o[5] = trail;
    o[6] = uint(no || (note(5u) > 0u && trail == 2345u && note(6u) > 0u)); o[7] = trail;
}
