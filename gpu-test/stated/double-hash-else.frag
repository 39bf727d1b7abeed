// Right: `##else` in a skipped group is taken as `#else`.
// Expect: color = 2.0 2.0 2.0 2.0
#version 450
layout(location = 0) out vec4 color;
void main() {
#ifdef UNSET
    float k = 1.0;
##else
    float k = 2.0;
#endif
    color = vec4(k);
}
