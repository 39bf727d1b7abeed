// The module has no SampleId or PrimitiveId, and no capability but Shader.
#version 450
layout(location = 0) out vec4 color;
int debug() { return gl_SampleID + gl_PrimitiveID; }
void main() { color = vec4(1); }
