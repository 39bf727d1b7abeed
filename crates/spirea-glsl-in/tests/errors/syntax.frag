#version 450
void main() {
    float a = 1.0
    float b = 2.0;
    vec2 c = vec2(1.0, );
    int d = true;
}

//> 4:5 glsl-syntax: expected `;`, found the keyword `float`
//> 5:24 glsl-syntax: expected an expression, found `)`
//> 6:13 glsl-type-mismatch: the variable needs `int`, but this is `bool`
//>     convert it with `int(...)`
