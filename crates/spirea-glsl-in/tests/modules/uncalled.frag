// Of all that these functions name, only SampleId reaches the module, since `main` names it too.
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_buffer_reference : require
layout(constant_id = 0) const int COUNT = 2;
layout(buffer_reference) buffer P { uint x; };
double total;
void helper(coherent P p) { p.x = gl_SampleID + gl_Layer; }
void uncalled() {
    const int64_t wide = int64_t(COUNT);
    total = wide;
    gl_FragDepth = gl_ClipDistance[0];
    helper(P(0ul));
}
void main() { gl_SampleID; }
