// The built-ins that come from a uniform buffer, clip distances, and resources in a vertex shader.
#version 460
#extension GL_EXT_multiview : require
#extension GL_EXT_device_group : require
layout(location = 0) in vec4 position;
layout(location = 0) flat out ivec4 numbers;
layout(location = 1) out vec4 fetched;
layout(binding = 0) buffer NeverWritten { vec4 offsets[]; };
layout(binding = 1) uniform sampler2D heights;
out float gl_ClipDistance[2];

void main() {
    gl_Position = position;
    gl_ClipDistance[0] = position.x + 0.5;
    gl_ClipDistance[1] = position.z + 0.5;
    numbers = ivec4(gl_BaseVertex, gl_BaseInstance, gl_DrawID + gl_ViewIndex + gl_DeviceIndex, gl_VertexIndex - gl_BaseVertex);
    fetched = offsets[gl_VertexIndex] + texture(heights, position.xy);
}
