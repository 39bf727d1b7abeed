#version 450
layout(location = 0) out float o;
void main() { float unset; o = unset + 1.0 / 0.0; }
