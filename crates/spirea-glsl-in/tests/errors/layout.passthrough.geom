#version 450
#extension GL_NV_geometry_shader_passthrough : require
layout(triangles) in;
layout(max_vertices = 3) out;
layout(location = 0, passthrough) in vec4 color;
layout(location = 1, stream = 1) out vec4 other;
void main() {}

//> 5:43 glsl-layout: a passthrough shader declares no output primitive, `max_vertices` or `invocations`
//> 5:43 glsl-layout: a passthrough shader has no transform feedback, and only stream 0
