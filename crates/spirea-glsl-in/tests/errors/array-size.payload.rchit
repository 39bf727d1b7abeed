#version 460
#extension GL_EXT_ray_tracing : require
hitAttributeEXT Hit { float weights[]; } hit;
void main() {}

//> 2:12 glsl-extension-directive: `GL_EXT_ray_tracing` needs SPIR-V 1.4
//>     compile with `--target-env vulkan1.2`
//> 3:29 glsl-array-size: this array needs a size
//> 1:1 glsl-unavailable: a ray tracing stage needs SPIR-V 1.4, or `GL_NV_ray_tracing`
//>     compile with `--target-env vulkan1.2`
