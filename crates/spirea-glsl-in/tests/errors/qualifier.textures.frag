#version 450
layout(binding = 0) readonly uniform sampler2D picture;
void main() {}

//> 2:8 glsl-qualifier: what is not an image or in a buffer cannot be `readonly`
