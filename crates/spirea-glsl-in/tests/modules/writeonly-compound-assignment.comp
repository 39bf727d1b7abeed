// There is a warning and no NonReadable.
#version 450
layout(binding = 0) writeonly buffer Out { float o[]; };
void main() { o[0] = 3.0; o[0] *= 2.0; }
