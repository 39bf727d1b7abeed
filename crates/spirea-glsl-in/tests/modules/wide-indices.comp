// The module has the mode Shader64BitIndexingEXT, and the length and the index have 64 bits.
#version 460
#extension GL_EXT_shader_64bit_indexing : require
#pragma shader_64bit_indexing
#pragma promote_uint32_indices
layout(binding = 0) buffer Data { float values[]; };
void main() { values[gl_GlobalInvocationID.x] = float(values.length64()); }
