#version 450
void main() {
    float a = 1.0
    float b = 2.0;
    vec2 c = vec2(1.0, );
    int d = true;
}
