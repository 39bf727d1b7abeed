// Right: a fragment shader reads the distances that its vertex shader clips by.
// Vertex: clip-distance-input.vert
// Options: --clip-varyings
// Expect: color = 1.0 4.0 5.0 2.5  1.0 4.0 5.0 1.5  1.0 4.0 5.0 0.5  7.0 7.0 7.0 7.0
#version 450
in float gl_ClipDistance[6];
layout(location = 0) out vec4 color;
void main() {
    color = vec4(gl_ClipDistance[0], gl_ClipDistance[3], gl_ClipDistance[4], gl_ClipDistance[5] * gl_FragCoord.w);
}
