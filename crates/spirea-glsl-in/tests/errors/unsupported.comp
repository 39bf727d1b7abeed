#version 450
#extension GL_NV_cooperative_vector : require
void main() {
}

//> 2:12 glsl-unsupported: `GL_NV_cooperative_vector` is not supported
