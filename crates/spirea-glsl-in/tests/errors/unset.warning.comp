#version 450
layout(binding = 0) buffer Result { int v[]; };
void main() {
    int sum;
    for (int i; i < 4; i++) sum += i;
    v[0] = sum;
}

//> 5:17 glsl-unset: `i` is read before it is set
//> 5:29 glsl-unset: `sum` is read before it is set
