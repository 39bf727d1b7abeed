// Each struct is padded: `after` has Offset 24, `last` has Offset 64, and the stride is 72.
#version 450
struct Inner { double d; float f; };
struct Outer { Inner inner; float f; };
layout(location = 0, xfb_offset = 0) out Captured { Outer outer; float after; Inner pair[2]; float last; };
void main() { after = 1.0; }
