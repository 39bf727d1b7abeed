#version 450
uniform mat4 view;
uniform sampler2D heights;
uniform float spacing, weights[2];
uniform bool is_flat;

void main() {
    float height = is_flat ? weights[gl_InstanceID] : texture(heights, vec2(0)).x;
    gl_Position = view * vec4(gl_VertexID * spacing, height, 0, 1);
}
