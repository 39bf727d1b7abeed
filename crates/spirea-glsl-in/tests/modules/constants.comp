#version 450
layout(local_size_x_id = 0) in;
layout(constant_id = 1) const int RADIUS = 2;
const uint WIDTH = uint(RADIUS * 2 + 1) + gl_WorkGroupSize.x;
const vec2 TURNED = mat2(0.0, 1.0, -1.0, 0.0) * vec2(3.0, sqrt(16.0));
const int PRIMES[] = { 2, 3, 5, 7 };

shared float row[WIDTH];

void main() {
    row[row.length() - 1] = TURNED.x + float(PRIMES[gl_LocalInvocationIndex] + PRIMES[2]);
}
