#version 450
layout(location = 0) out vec4 color;
layout(location = 1) in vec2 uv;
layout(binding = 0) uniform Material { vec4 tint; };
layout(binding = 1) uniform sampler2D picture;
void shade() { color *= tint * texture(picture, uv); }
