#version 450
struct Pair { int a, b; };
void main() {
    vec3 a = vec3(1.0, 2.0);
    vec2 b = vec2(1.0, 2.0, 3.0);
    Pair c = Pair(1);
    int d[2] = { 1, 2, 3 };
}
