#version 330
void main() {
    double wide = 1.0;
    float16_t narrow;
    float grid[2][2];
    int list[2] = { 1, 2 };
}

//> 3:5 glsl-unavailable: `double` needs `#version 400` or `GL_ARB_gpu_shader_fp64` or `GL_ARB_vertex_attrib_64bit` or `GL_EXT_shader_explicit_arithmetic_types_float64`
//>     add `#extension GL_ARB_gpu_shader_fp64 : require`
//> 4:5 glsl-unavailable: `float16_t` needs `GL_EXT_shader_explicit_arithmetic_types_float16` or `GL_EXT_shader_16bit_storage` or `GL_AMD_gpu_shader_half_float`
//>     add `#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require`
//> 5:15 glsl-unavailable: an array of arrays needs `#version 430`
//> 6:19 glsl-unavailable: an initializer list needs `#version 420` or `GL_ARB_shading_language_420pack`
//>     add `#extension GL_ARB_shading_language_420pack : require`
