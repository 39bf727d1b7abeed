#version 450
#extension GL_EXT_buffer_reference : require
layout(buffer_reference) buffer Node { int first[]; int last[]; };
void main() {}

//> 3:44 glsl-array-size: this array needs a size
