#version 450
struct Pair { int a; float a; };
float half_of(float x);
int half_of(float x) { return 1; }
void main() {
    int count;
    float count;
}

//> 2:28 glsl-redeclared: there is already a member named `a`
//> 4:5 glsl-redeclared: `half_of` was declared with another result type
//> 7:11 glsl-redeclared: `count` is already declared in this scope
