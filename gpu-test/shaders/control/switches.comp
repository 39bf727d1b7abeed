// Fallthrough into and out of default, and the exits of a loop from inside a switch.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../include/compute.glsl"

uint trace = 1;
void mark(uint place) { trace = trace * 31 + place; }

void main() {
    for (int round = 0; round < 6; round++) {
        switch (below(9) - 2) {
        case -2: mark(1);
        case 0: case 5: mark(2); if (below(2) == 0) break; mark(3);
        default: mark(4); if (below(3) == 0) continue;
        case 1: mark(5); break;
        case 2: mark(6);
        case 3:
            switch (uint(below(3))) {
            default: mark(7);
            case 1u: if (below(2) == 0) continue; mark(8); break;
            case 2u: if (below(4) == 0) { put(trace); return; }
            }
            mark(9);
        }
        mark(10);
    }
    put(trace);
}
