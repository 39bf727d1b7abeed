#version 310 es
layout(binding = 0, rg32f) writeonly uniform highp image2D pairs;
float sin(int degrees) { return 0.0; }
void main() { void local(); }

//> 2:60 glsl-layout: GLSL ES does not have this format
//> 3:7 glsl-redeclared: in GLSL ES no function can share a name with the built-in `sin`
//> 4:20 glsl-function: in GLSL ES a function can only be declared globally
