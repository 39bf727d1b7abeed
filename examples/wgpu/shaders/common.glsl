layout(set = 0, binding = 0) uniform Frame {
    mat4 camera;
    mat4 sun;
    vec3 eye;
    vec3 toSun;
    vec3 haze;
} frame;

layout(push_constant) uniform Object {
    mat4 model;
    vec3 tint;
    float gloss;
    vec2 repeats;
} object;
