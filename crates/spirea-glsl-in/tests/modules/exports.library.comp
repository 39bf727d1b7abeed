#version 450
// Overloads get different link names, and each global can be shared with another file.
layout(binding = 0) buffer Data { float values[]; };
shared float tile[4];
int calls = 0;

float scale(float x);
float unused(float x);

float twice(float x) { calls++; return scale(x) * 2.0; }
vec2 twice(vec2 x) { return x * tile[1]; }
void split(inout float whole, out float part) { part = fract(whole); whole -= values[0]; }
void paint(layout(rgba8) writeonly image2D target) { imageStore(target, ivec2(0), vec4(1.0)); }
