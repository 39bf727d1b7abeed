#version 450
struct Light { vec3 position; };
void main() {
    Light light;
    vec3 a = lihgt.position + light.positon;
    vec3 b = normalise(a);
    vce3 c;
    int index = gl_VertexID;
}
