#version 450
void main() {
    vec3 a = vec3(1.0) + vec2(1.0);
    float b = 5.0 % 2.0;
    bool c = a < a;
    vec4 d = mat3(1.0) * vec4(1.0);
    int e = 1;
    e += 0.5;
}
