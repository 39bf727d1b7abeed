#version 450
layout(binding = 0) uniform sampler2D pictures[2][3];
layout(binding = 1) buffer Data { int number; } data[2][3];
void main() {}

//> 2:39 glsl-not-vulkan: Vulkan has no arrays of arrays of resources
//>     use one dimension, and compute the index
//> 3:28 glsl-not-vulkan: Vulkan has no arrays of arrays of resources
//>     use one dimension, and compute the index
