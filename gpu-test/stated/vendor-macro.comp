// Right: it compiles, whether or not the extension is supported.
// Expect: 2 = 1
#version 450
#ifdef GL_AMD_shader_trinary_minmax
#extension GL_AMD_shader_trinary_minmax : enable
#endif
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer In { uint a[]; };
layout(binding = 2) buffer Out { uint o[]; };
void main() { o[0] = 1; }
