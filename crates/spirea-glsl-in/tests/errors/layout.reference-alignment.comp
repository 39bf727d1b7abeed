// The alignment is below that of the largest scalar.
#version 460
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 1) in;
layout(buffer_reference, std430, buffer_reference_align = 2) buffer Cell { uint amount; };
layout(push_constant) uniform Root { Cell cell; };
void main() { cell.amount = 1u; }

//> 5:8 glsl-layout: `buffer_reference_align` is 2, but the block holds a value of 4 bytes
//>     make it 4 or more
