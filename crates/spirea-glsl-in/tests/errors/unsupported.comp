#version 450
#extension GL_NV_cooperative_vector : require
void main() {
}

//> 2:12 glsl-unsupported: extension not supported: GL_NV_cooperative_vector
