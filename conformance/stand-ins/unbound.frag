#version 450
uniform texture2D picture;
uniform sampler filtering;
uniform sampler2D unused;
uniform sampler2D layers[3];
uniform sampler2D ruled_out;
layout(binding = 2) uniform sampler2D given;
layout(binding = 7) uniform sampler2D given_and_unused;
layout(rgba8) uniform image2D stored;
uniform Camera { mat4 view; };
layout(set = 1) buffer Lights { vec4 lights[]; };
layout(set = 1, binding = 0) uniform Material { vec4 tint; } materials[2];
layout(set = 0) buffer Counts { int count; };
in vec2 unused_input;
in mat2 frame;
in Block { vec2 uv; vec2 st; };
out vec4 color;
out vec4 normal;

void main() {
    color = texture(sampler2D(picture, filtering), uv) + texture(layers[1], frame * st) + texture(given, uv);
    normal = view * imageLoad(stored, ivec2(count)) + lights[0] + materials[1].tint;
    if (false) color = texture(ruled_out, uv);
}
