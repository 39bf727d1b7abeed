#version 450
layout(triangles) in;
layout(points, max_vertices = 1) out;
layout(location = 0) in float pair[2];
float none[0];
float open[];
void main() {
    open[gl_InvocationID] = float(open.length());
}
