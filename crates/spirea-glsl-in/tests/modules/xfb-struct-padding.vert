// `after` has Offset 16, and the stride is 24.
#version 450
struct S { double d; float f; };
layout(location = 0, xfb_buffer = 0, xfb_offset = 0) out Captured { S s; float after; };
void main() { after = 1.0; }
