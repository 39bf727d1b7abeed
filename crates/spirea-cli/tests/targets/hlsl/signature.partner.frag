#version 450
layout(location = 4) flat in int tag;
layout(location = 2) centroid in vec2 at;
layout(location = 1) flat in int unread_tag;
layout(location = 0) out vec4 color;
void main() { color = vec4(at, tag + gl_ClipDistance[0], gl_FragCoord.w); }
