#version 450
layout(binding = 0, r32f) uniform image2D depths;
void clear(layout(rgba8) image2D image) {}
void scale(mediump float factor);
void scale(highp float factor) {}
const int one() { return 1; }
void undefined();
void forever() { undefined(); forever(); }
void main() { clear(depths); }

//> 5:6 glsl-redeclared: `scale` was declared with parameters of other precisions
//> 6:1 glsl-qualifier: a function cannot be `const`
//> 9:21 glsl-argument: the parameter has another format than this image
//> 8:31 glsl-function: `forever` calls itself, which GLSL does not allow
