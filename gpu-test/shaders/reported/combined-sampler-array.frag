// Right: core WGSL (no binding_array) with three texture/sampler pairs; the pair picked is layers[pick.which % 3].
#version 450
layout(set = 0, binding = 0) uniform sampler2D layers[3];
layout(set = 0, binding = 1) uniform Pick { int which; } pick;
layout(location = 0) in vec2 st;
layout(location = 0) out vec4 pixel;
void main() { pixel = texture(layers[pick.which % 3], st) + texture(layers[2], st.yx); }
