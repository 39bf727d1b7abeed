#version 450
#extension GL_EXT_float_e3m2 : require
layout(binding = 0) buffer Data { float number; };
void main() {
    fe3m2vec2 pair = fe3m2vec2(1.5, number);
}

//> 5:37 glsl-not-constant: Vulkan cannot convert to `fe3m2vec2`, so this must be a constant
