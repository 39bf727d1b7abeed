#version 450
layout(location = 0) in int index;
layout(location = 0) out bool flag;
const float PI;
void main() {
    sampler2D local;
}
