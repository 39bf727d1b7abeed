#version 450
shared float total;
void main() {
    vec4 at = gl_FragCoord;
    discard;
}
