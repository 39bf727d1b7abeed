#version 450

layout(set = 0, binding = 2) uniform Camera {
    mat4 view_projection;
} camera;

layout(location = 0) in vec4 vertex_position;
layout(location = 1) in vec3 vertex_normal;
layout(location = 2) in vec2 vertex_uv;

// lit.frag reads three of these four components. Vulkan allows that, and `spirea wgsl --link` makes WebGPU take it.
layout(location = 0) out vec4 position;
layout(location = 1) out vec3 normal;
layout(location = 2) out vec2 uv;

void main() {
    position = vertex_position;
    normal = vertex_normal;
    uv = vertex_uv;
    gl_Position = camera.view_projection * vertex_position;
}
