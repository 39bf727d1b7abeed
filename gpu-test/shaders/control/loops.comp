// Every kind of loop, early returns, short circuits, and values that swap or outlive their block.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../include/compute.glsl"

uint trace = 1;
bool mark(uint place) { trace = trace * 31 + place; return (trace >> 3 & 1) == 1; }

int search(int wanted) {
    for (int i = 0; i < 4; i++) {
        int j = 0;
        while (true) {
            if (i * 4 + j == wanted) return j - i;
            if (++j > i) break;
        }
    }
    return 100;
}

int both_return(bool which) {
    if (which) return 3; else return int(trace & 7);
}

void main() {
    trace = bits().x;
    int a = 1, b = 2, c = 3, count = below(5);
    do {
        int old = a;
        a = b; b = c; c = old;
        if (mark(1)) continue;
        mark(2);
    } while (mark(3), count-- > 0);
    for (int i = below(3); i < 6 && (i < 3 || mark(4)); i += mark(5) ? 1 : 2) {
        if (mark(6) && mark(7) || mark(8)) continue;
        do { if (mark(9)) break; mark(10); } while (false);
        if (i == 4) break;
    }
    put(ivec4(a, b, c, count));
    put(ivec4(search(below(16)), both_return(mark(11)), trace, 0));
}
