#version 450
layout(location = 0) in int index;
layout(location = 0) out bool flag;
const float PI;
void main() {
    sampler2D local;
}

//> 2:29 glsl-declaration: an input of this type must be `flat`
//> 3:31 glsl-declaration: an output cannot be or hold a `bool`
//> 4:13 glsl-declaration: a `const` needs an initializer
//> 6:15 glsl-declaration: a handle can only be a uniform or a parameter
