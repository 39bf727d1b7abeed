#version 450
void main() {
    vec3 a = vec3(1.0) + vec2(1.0);
    float b = 5.0 % 2.0;
    bool c = a < a;
    vec4 d = mat3(1.0) * vec4(1.0);
    int e = 1;
    e += 0.5;
}

//> 3:14 glsl-operands: `+` does not take `vec3` and `vec2`
//> 4:15 glsl-operands: `%` does not take `float` and `float`
//>     use `mod` for floats
//> 5:14 glsl-operands: `<` does not take `vec3` and `vec3`
//>     `lessThan` and its like compare vectors
//> 6:14 glsl-operands: `*` does not take `mat3` and `vec4`
//> 8:5 glsl-operands: `+=` does not take `int` and `float`
