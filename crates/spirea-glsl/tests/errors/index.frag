#version 450
void main() {
    float list[2];
    vec2 pair;
    list[2] = pair.z + pair.xg.x + list[0.5] + list[0][0];
}
