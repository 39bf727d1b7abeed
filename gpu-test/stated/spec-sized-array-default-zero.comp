// Right: the length is 0 only at the default, and the host gives another.
// Options: --spec-const 0=8
// Constant: 0 = 8
// Expect: 0 = 1.0
#version 450
layout(constant_id = 0) const uint TILE = 2;
layout(binding = 0) buffer Out { float o[]; };
void main() {
    float part[TILE / 4];
    part[0] = 1.0;
    o[0] = part[0];
}
