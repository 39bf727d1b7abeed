#version 450
layout(vertices = 3) out;
layout(location = 0) in Vertex { vec3 normal; } vertices[];
layout(location = 0) out vec3 normals[];
layout(location = 1) patch out float size;

void main() {
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    normals[gl_InvocationID] = vertices[gl_InvocationID].normal;
    size = float(normals.length());
}
