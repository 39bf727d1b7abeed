// Each handle and each pointer into a buffer is NonUniform, and each kind of array has its capability.
#version 460
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) uniform texture2D textures[];
layout(binding = 1) uniform sampler linear;
layout(binding = 2) buffer Data { vec4 value; } buffers[];
layout(binding = 3) uniform Parameters { vec4 value; } parameters[];
layout(binding = 4) uniform samplerBuffer tables[];
layout(location = 0) in Inputs { nonuniformEXT flat int material; };
layout(location = 1) flat in int plain;
layout(location = 0) out vec4 color;
vec4 first(nonuniformEXT samplerBuffer table) { return texelFetch(table, 0); }
void main() {
    nonuniformEXT int i = plain;
    color = buffers[material].value;
    color += parameters[i++].value;
    color += texture(nonuniformEXT(sampler2D(textures[plain], linear)), vec2(0));
    color += first(tables[plain]);
}
