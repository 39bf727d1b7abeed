#version 450
struct Pair { int a, b; };
void main() {
    vec3 a = vec3(1.0, 2.0);
    vec2 b = vec2(1.0, 2.0, 3.0);
    Pair c = Pair(1);
    int d[2] = { 1, 2, 3 };
}

//> 4:14 glsl-constructor: `vec3` needs 3 components, but is given 2
//> 5:29 glsl-constructor: `vec2` is complete before this argument
//> 6:14 glsl-constructor: `Pair` has 2 parts, but is given 1
//> 7:16 glsl-constructor: `int[2]` has 2 parts, but is given 3
