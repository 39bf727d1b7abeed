// Matrices, arrays, blocks and components, as attributes and as outputs.
// Options: --target-env vulkan1.0
// Options: --no-flip-y
#version 460
layout(location = 0) in vec4 position;
layout(location = 1) in mat3x2 frame;
layout(location = 4) in ivec2 indices[2];
layout(location = 7, component = 0) in vec2 low;
layout(location = 7, component = 3) in float high;

struct Pair { vec2 first; float second; };
layout(location = 0) out Block { vec3 smooth_part; noperspective vec2 linear_part; flat ivec2 flat_part; } block;
layout(location = 3) out mat2x3 turned;
layout(location = 5) out Pair pair;
layout(location = 8, component = 1) out float packed_low;
layout(location = 8, component = 2) out vec2 packed_high;
layout(location = 9) flat out uint numbers[2];
invariant gl_Position;

void finish() { packed_high = gl_Position.yx; }

void main() {
    gl_Position = position;
    gl_Position.y += 0.25;
    gl_PointSize = 1;
    block.smooth_part = position.zyx;
    block.linear_part = frame[2];
    block.flat_part = indices[gl_VertexIndex & 1];
    turned = transpose(frame);
    pair = Pair(low, high);
    packed_low = block.smooth_part.x * 2;
    numbers = uint[](gl_VertexIndex, gl_InstanceIndex);
    finish();
    if (high > 1) return;
    pair.second = -1;
}
