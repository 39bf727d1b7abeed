#version 450
float one() { return; }
void main() {
    int count = 1.5;
    vec3 color = vec4(1.0);
    if (count) {}
    switch (color.x) { default: break; }
}

//> 2:15 glsl-type-mismatch: this function must return `float`
//> 4:17 glsl-type-mismatch: the variable needs `int`, but this is `float`
//>     convert it with `int(...)`
//> 5:18 glsl-type-mismatch: the variable needs `vec3`, but this is `vec4`
//>     convert it with `vec3(...)`
//> 6:9 glsl-type-mismatch: a condition needs `bool`, but this is `int`
//>     convert it with `bool(...)`
//> 7:13 glsl-type-mismatch: a `switch` needs an integer, but this is `float`
