// Parameters that are read, written and aliased, components as pointers, and the order of loads.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../include/compute.glsl"

struct Body { vec3 position; float masses[3]; mat2 frame; };
const float TABLE[4] = float[](0.5, -1.5, 2.5, 8.0);
float shared_state = 1;
Body global_body;

float bump() { return shared_state *= 3; }
void exchange(inout float a, inout float b) { float old = a; a = b * 2; b = old + shared_state; }
void scale(inout Body body, out vec2 old, int i) { old = body.frame[i]; body.masses[i] *= 4; body.position[i]++; }
float clobber(vec4 copy, float list[3]) { copy.y = 9; list[1] = 7; return copy.x + copy.y + list[1] + list[2]; }

void main() {
    vec4 v = real();
    int i = below(2), j = below(4);
    put(vec4(shared_state + bump(), shared_state, bump() - shared_state, TABLE[j]));
    exchange(v[i], v.w);
    exchange(shared_state, v.z);
    put(v + shared_state);
    Body body = Body(v.xyz, float[](v.x, v.y, v.w), mat2(real()));
    Body before = body;
    vec2 old;
    scale(body, old, i);
    global_body = v.x > 0 ? body : before;
    scale(global_body, body.frame[1 - i], 1 - i);
    put(vec4(old, clobber(v, body.masses), body.masses[1]));
    put(vec4(global_body.position, global_body.masses[i]) + vec4(body.frame));
    put(body == before);
    v.wx = v.xy;
    v[j] = v[3 - j]++ + 1;
    put(v.zyxw[j] + v);
}
