#version 450
layout(binding = 0, r32f) readonly uniform image2D source;
void clear(image2D target) {}
void main() {
    clear(source);
}
