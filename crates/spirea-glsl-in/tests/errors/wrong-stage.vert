#version 450
shared float total;
void main() {
    vec4 at = gl_FragCoord;
    discard;
}

//> 2:1 glsl-wrong-stage: `shared` memory does not exist in the vertex stage
//> 4:15 glsl-wrong-stage: `gl_FragCoord` does not exist in the vertex stage
//> 5:5 glsl-wrong-stage: `discard` does not exist in the vertex stage
