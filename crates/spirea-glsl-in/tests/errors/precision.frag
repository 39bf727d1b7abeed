#version 310 es
layout(location = 0) out vec4 color;
highp bool flag;
void main() {
}

//> 2:26 glsl-precision: `float` has no default precision here
//>     add `precision highp float;`
//> 3:7 glsl-precision: `bool` cannot have a precision
