// Right: a length that the local array has no room for fails the pipeline, until the option makes room.
// Constant: 0 = 16
// Expect: 0 = 6
// Run: no room
// Pipeline: fails
// Run: room
// Options: --spec-const 0=32
#version 450
layout(constant_id = 0) const uint TILE = 8;
layout(binding = 0) buffer Out { uint total; };
void main() {
    uint parts[TILE / 4];
    for (uint i = 0; i < TILE / 4; i++) parts[i] = i;
    for (uint i = 0; i < TILE / 4; i++) total += parts[i];
}
