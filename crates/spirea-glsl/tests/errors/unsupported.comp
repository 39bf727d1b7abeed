#version 450
#extension GL_NV_cooperative_vector : require
void main() {
}
