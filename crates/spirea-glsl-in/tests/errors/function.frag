#version 450
float missing();
float silent() {}
int down(int n) { return down(n - 1); }
void main() {
    missing();
    down(3);
}

//> 3:7 glsl-function: `silent` must return `float`, but has no `return`
//> 4:26 glsl-function: `down` calls itself, which GLSL does not allow
//> 6:5 glsl-function: `missing` is called, but has no body
