#version 450
float one() { return; }
void main() {
    int count = 1.5;
    vec3 color = vec4(1.0);
    if (count) {}
    switch (color.x) { default: break; }
}
