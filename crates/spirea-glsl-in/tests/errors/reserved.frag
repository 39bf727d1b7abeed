#version 450
float gl_Mine;
void main() {
    float half = 0.5;
}

//> 2:7 glsl-reserved: `gl_Mine` starts with `gl_`, which only built-ins may
//> 4:11 glsl-reserved: `half` is a reserved word
