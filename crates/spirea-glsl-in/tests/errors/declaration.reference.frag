#version 450
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_tile_image : require
layout(buffer_reference) buffer Node { int value; };
layout(location = 0) flat in Node node;
layout(binding = 0, input_attachment_index = 0) uniform subpassInput earlier;
void main() {
    Node a, b;
    bool same = a == b;
}

//> 5:35 glsl-declaration: an input cannot be or hold a reference: pass its address as a `uvec2`
//> 6:70 glsl-layout: a shader that enables `GL_EXT_shader_tile_image` cannot have subpass inputs
//> 9:17 glsl-operands: `==` does not take `Node` and `Node`
//>     compare addresses, as in `uint64_t(a) == uint64_t(b)`
