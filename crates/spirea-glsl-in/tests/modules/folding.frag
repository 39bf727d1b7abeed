// The color is (NaN, 29, 2, 2), with a warning of the NaN.
#version 450
layout(location=0) in vec2 uv; layout(location=0) out vec4 o;
const float h = 6.626e-34, k = 1.38e-23;
void main() { o = vec4(h*h/(k*k), int(0.29*100.0), round(2.5), -7%3); }
