// A demoted fragment still feeds its neighbours' derivatives; a terminated one need not.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_demote_to_helper_invocation : require
#extension GL_EXT_terminate_invocation : require
#include "../include/fragment.glsl"

void main() {
    if (fract(at.x * 9) < 0.3) demote;
    vec4 curve = at * other;
    put(dFdx(curve)); put(dFdy(curve)); put(fwidth(curve));
    put(dFdxFine(curve) + 2 * dFdyFine(curve)); put(fwidthFine(curve));
    put(dFdxCoarse(curve) + 2 * dFdyCoarse(curve)); put(fwidthCoarse(curve));
    if (fract(at.y * 9) < 0.3) terminateInvocation;
    finish();
}
