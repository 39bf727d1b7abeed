#version 460
#extension GL_EXT_ray_tracing : require
hitAttributeEXT Hit { float weights[]; } hit;
void main() {}

//> 2:12 glsl-extension-directive: `GL_EXT_ray_tracing` needs SPIR-V 1.4
//>     compile with `--target-env vulkan1.2`
//> 3:29 glsl-array-size: this array needs a size
//> 4:6 glsl-unavailable: a ray tracing stage needs SPIR-V 1.4
//>     compile with `--target-env vulkan1.2`
