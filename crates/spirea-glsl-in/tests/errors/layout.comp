#version 450
layout(local_size_x = 8) in;
layout(local_size_x = 16) in;
layout(bindng = 0, binding = 1) buffer A { float a; layout(offset = 2) float b; };
layout(binding = 2, r32i) uniform image2D picture;
void main() {
}

//> 3:8 glsl-layout: `local_size_x` contradicts an earlier layout qualifier
//> 4:8 glsl-layout: there is no layout qualifier named `bindng`
//>     did you mean `binding`?
//> 4:78 glsl-layout: the offset of `b` must be a multiple of 4
//> 5:43 glsl-layout: the format does not suit the image's type
