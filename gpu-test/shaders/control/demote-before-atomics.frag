// The atomics that WGSL must retry still end in a demoted fragment, where no attempt can succeed.
#version 460
#extension GL_EXT_demote_to_helper_invocation : require
#extension GL_EXT_shader_atomic_float : require
layout(location = 0) out vec4 color;
layout(binding = 0) buffer Tally { uint claims[24][24]; float sums[24][24]; };

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    if ((pixel.x + pixel.y) % 3 == 0) demote;
    color = vec4(atomicCompSwap(claims[pixel.x][pixel.y], 0, 9), atomicAdd(sums[pixel.x][pixel.y], 0.5), 0, 1);
}
