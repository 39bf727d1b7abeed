#version 450
layout(local_size_x = 8) in;
layout(local_size_x = 16) in;
layout(bindng = 0, binding = 1) buffer A { float a; layout(offset = 2) float b; };
layout(binding = 2, r32i) uniform image2D picture;
void main() {
}
