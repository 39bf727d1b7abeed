// Right: it fits packed-components.vert without linking, though it reads only one variable of their shared location.
// Vertex: packed-components.vert
// Expect: color = 0.25 0.25 0.25 0.25
#version 450
layout(location = 0) in vec4 unread;
layout(location = 1, component = 0) in float x;
layout(location = 1, component = 1) in vec3 yzw;
layout(location = 2) in float unwritten;
layout(location = 0) out vec4 color;
void main() { color = vec4(x); }
