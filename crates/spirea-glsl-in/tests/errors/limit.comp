#version 450
layout(binding = 0) buffer Huge {
    vec4 first[0x10000000];
    vec4 second;
};
void main() {
}

//> 3:10 glsl-limit: `first` ends beyond 4 GiB
