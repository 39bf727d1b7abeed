#version 450
#pragma shader_stage(vertex)
void main() {}
