#version 450
struct Light { vec3 position; };
void main() {
    Light light;
    vec3 a = lihgt.position + light.positon;
    vec3 b = normalise(a);
    vce3 c;
    int index = gl_VertexID;
}

//> 5:14 glsl-undeclared: there is no variable named `lihgt`
//>     did you mean `light`?
//> 5:37 glsl-undeclared: `Light` has no member named `positon`
//>     did you mean `position`?
//> 6:14 glsl-undeclared: there is no function named `normalise`
//>     did you mean `normalize`?
//> 7:5 glsl-undeclared: there is no type named `vce3`
//>     did you mean `vec3`?
//> 8:17 glsl-undeclared: there is no variable named `gl_VertexID`
//>     Vulkan has `gl_VertexIndex` instead
