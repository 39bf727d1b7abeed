#version 450
layout(location = 0) flat smooth out float a;
layout(location = 1) readonly out float b;
struct Light { flat float power; };
void main() {
    uniform float c;
}
