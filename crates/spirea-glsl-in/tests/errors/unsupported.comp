#version 450
#extension GL_AMD_gpu_shader_half_float_fetch : require
void main() {
}

//> 2:12 glsl-unsupported: extension not supported: GL_AMD_gpu_shader_half_float_fetch
