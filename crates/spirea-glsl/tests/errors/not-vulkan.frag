#version 450
uniform mat4 view;
layout(binding = 0) uniform atomic_uint hits;
layout(binding = 1, packed) uniform Block { float x; };
void main() {
}
