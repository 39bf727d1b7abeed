#version 450
layout(binding = 0) buffer Huge {
    vec4 first[0x10000000];
    vec4 second;
};
void main() {
}
