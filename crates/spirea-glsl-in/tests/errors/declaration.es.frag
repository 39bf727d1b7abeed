#version 320 es
precision highp float;
struct Pair { float a, b; };
layout(early_fragment_tests) in;
layout(location = 0) in Pair pair;
layout(location = 2) in Pair pairs[2];
layout(location = 6) in Inputs { int count; };
layout(location = 0) out vec4 colors[2];
layout(binding = 0) buffer Data { float value; } buffers[2];
void main() {
    colors[count].x = buffers[count].value;
    gl_FragDepth = interpolateAtCentroid(pair.a);
}

//> 6:30 glsl-declaration: in GLSL ES this array cannot hold arrays or structs
//> 7:38 glsl-declaration: an input of this type must be `flat`
//>     it is compiled as if it were
//> 11:12 glsl-unavailable: choosing an output by an index that is not constant needs `GL_EXT_nonuniform_qualifier`
//>     add `#extension GL_EXT_nonuniform_qualifier : require`
//> 11:31 glsl-unavailable: choosing a buffer by an index that is not constant needs `GL_EXT_nonuniform_qualifier`
//>     add `#extension GL_EXT_nonuniform_qualifier : require`
//> 12:20 glsl-unavailable: `interpolateAtCentroid` on a member of a struct needs desktop GLSL
//> 12:5 glsl-access: this cannot be written: the depth has been tested early
