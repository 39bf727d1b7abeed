// `gl_Position` is in stream 0, whatever the default is later.
#version 450
layout(points) in;
layout(points, max_vertices = 2) out;
layout(stream = 1) out;
layout(location = 0) out float other;
void main() {
    gl_Position = vec4(1);
    EmitStreamVertex(0);
    other = 1.0;
    EmitStreamVertex(1);
}
