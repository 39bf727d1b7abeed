// The length may be 0 until the host specializes it.
#version 450
layout(constant_id = 0) const uint TILE = 2;
layout(binding = 0) buffer Out { float o[]; };
void main() {
    float part[TILE / 4];
    part[0] = 1.0;
    o[0] = part[0];
}
