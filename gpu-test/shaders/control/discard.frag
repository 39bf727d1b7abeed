// Discard in callees and in a loop's step. Nothing is written afterwards, and no loop runs on.
// Options: --target-env vulkan1.0
// Options: --target-env vulkan1.3
#version 460
layout(location = 0) in vec4 at;
layout(location = 0) out vec4 color;
layout(binding = 0) buffer Progress { uint before[24][24], after[24][24]; uint survivors; };

float checked(float x) {
    if (fract(x * 5) < 0.2) discard;
    return x;
}

int step_of(int i) { return checked(at.y + i * 0.03) > -9 ? i + 1 : i; }

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    before[pixel.y][pixel.x] = 9;
    float rest = fract(checked(at.x) * 5);
    // This ends only for the fragments that are left.
    int turns = 0;
    while (rest < 3) { rest *= rest < 0.2 ? 1.0 : 2.0; turns++; }
    for (int i = 0; i < 2; i = step_of(i)) turns += 10;
    after[pixel.y][pixel.x] = turns;
    atomicAdd(survivors, 1);
    color = at * turns;
    gl_FragDepth = fract(at.z);
}
