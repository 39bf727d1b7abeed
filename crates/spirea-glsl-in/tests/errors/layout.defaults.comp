#version 460
#extension GL_EXT_buffer_reference : require
layout(std140) shared;
layout(std430) uniform;
layout(row_major) in;
mediump buffer;
layout(binding = 0, location = 0) uniform Parameters { int count; };
layout(binding = 1) buffer Data { int value; } data;
layout(binding = 2) coherent uniform sampler2D colors;
layout(buffer_reference) buffer Node { int value; };
void clear(Node node) { node.value = 0; }
void main() {
    coherent Node node;
    clear(node);
    data = data;
    for (int i = 0; i < count; i++) int i;
    switch (count) { default: }
}

//> 3:8 glsl-unavailable: a layout for `shared` blocks needs `GL_EXT_shared_memory_block`
//>     add `#extension GL_EXT_shared_memory_block : require`
//> 4:8 glsl-unavailable: `std430` on uniform blocks needs `GL_EXT_scalar_block_layout`
//>     add `#extension GL_EXT_scalar_block_layout : require`
//> 5:8 glsl-layout: only a block in memory can say how it is laid out
//> 6:1 glsl-qualifier: a default precision is set by a `precision` statement
//> 7:8 glsl-layout: a uniform block cannot have a `location`
//> 9:8 glsl-qualifier: what is not an image or in a buffer cannot be `coherent`
//> 14:11 glsl-argument: the parameter lacks a memory qualifier that this reference has
//> 15:5 glsl-operands: `=` does not take `Data` and `Data`
//> 16:41 glsl-redeclared: `i` is already declared in this scope
//> 17:22 glsl-control-flow: the last label of a `switch` needs a statement
//>     add `break;`
