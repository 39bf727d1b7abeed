// Right: it runs once for each sample, since it has a `sample` input.
// Vertex: sample-shading-flat.vert
// Samples: 4
// Expect: 2 = 16
#version 450
layout(location = 0) flat sample in int id;
layout(binding = 2) buffer O { uint u[]; } o;
layout(location = 0) out vec4 color;
void main() { atomicAdd(o.u[0], uint(id)); color = vec4(1); }
