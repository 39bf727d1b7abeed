// Blocks, arrays, matrices, components and each interpolation, as inputs and as outputs.
#version 460
struct Pair { vec2 first; float second; };
layout(location = 0) in Block { vec3 smooth_part; noperspective vec2 linear_part; flat ivec2 flat_part; } block;
layout(location = 3) in mat2x3 frame;
layout(location = 5) in Pair pairs[2];
layout(location = 9, component = 0) in float low;
layout(location = 9, component = 2) in vec2 high;
layout(location = 10, component = 1) flat in uint flags[2];
layout(location = 14) flat in float constant;

layout(location = 0) out vec4 colors[2];
layout(location = 3) out ivec2 signed_color;
layout(location = 4) out uint unsigned_color;
layout(location = 5, component = 0) out float red;
layout(location = 5, component = 2) out vec2 blue_and_alpha;

vec2 from_callee(int i) { return pairs[i].first * pairs[1 - i].second; }

void main() {
    int i = int(gl_FragCoord.x) & 1;
    colors[i] = vec4(block.smooth_part + frame[i], gl_FrontFacing ? constant : gl_FragCoord.w);
    colors[1 - i] = vec4(block.linear_part, from_callee(i)) + gl_FragCoord;
    signed_color = -block.flat_part;
    unsigned_color = flags[i] + 10 * gl_PrimitiveID;
    red = low;
    blue_and_alpha = high.yx;
}
