#version 450
layout(binding = 0, r32f) readonly uniform image2D source;
void clear(image2D target) {}
void main() {
    clear(source);
}

//> 5:11 glsl-argument: the parameter lacks a memory qualifier that this image has
