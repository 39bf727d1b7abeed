#version 450

layout(constant_id = 0) const float AMBIENT = 0.1;

struct Light {
    vec3 position;
    float radius;
    vec3 color;
};

layout(set = 0, binding = 0) uniform Scene {
    Light lights[4];
    int light_count;
} scene;

layout(set = 0, binding = 1) uniform sampler2D albedo;

layout(push_constant) uniform Material {
    vec4 tint;
} material;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;

layout(location = 0) out vec4 color;

void main() {
    vec4 base = texture(albedo, uv) * material.tint;
    vec3 total = vec3(AMBIENT);
    for (int i = 0; i < scene.light_count; i++) {
        vec3 to_light = scene.lights[i].position - position;
        float falloff = max(1.0 - length(to_light) / scene.lights[i].radius, 0.0);
        float facing = max(dot(normalize(normal), normalize(to_light)), 0.0);
        total += scene.lights[i].color * facing * falloff;
    }
    color = vec4(base.rgb * total, base.a);
}
