#version 450
layout(points) in;
layout(line_strip, points, max_vertices = 1) out;
layout(location = 0, xfb_offset = 0, xfb_stride = 12) out double wide;
layout(location = 1, stream = 1) out Block { layout(stream = 2) float stray; };
void main() {}

//> 5:71 glsl-layout: a member must be in the stream of its block
//> 4:66 glsl-layout: `xfb_stride` must be a multiple of 8
