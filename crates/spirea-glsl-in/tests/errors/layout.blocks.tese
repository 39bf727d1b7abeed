#version 450
layout(triangles) in;
layout(binding = 0, r32f) buffer Formatted { layout(r32f) float number; };
layout(binding = 1, input_attachment_index = 0) uniform Attached { float other; };
layout(location = 0) out gl_PerVertex { vec4 gl_Position; };
patch in gl_PerVertex { vec4 gl_Position; } gl_in[];
void main() {}

//> 3:8 glsl-layout: only an image can have a format
//> 3:53 glsl-layout: only an image can have a format
//> 4:8 glsl-layout: only a subpass input can have an `input_attachment_index`
//> 5:8 glsl-layout: `location` does not apply to a block of built-ins
//> 6:1 glsl-qualifier: a block of built-ins cannot be `patch`
