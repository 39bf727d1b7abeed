#version 450
layout(constant_id = 0) const int WIDTH = 4;
layout(constant_id = 1) const int HEIGHT = WIDTH * 2;
int count;
const int TWICE = count * 2;
float list[count];
void main() {
}

//> 3:44 glsl-not-constant: the default of a specialization constant cannot depend on another
//> 5:19 glsl-not-constant: a global `const` needs a constant expression
//> 6:12 glsl-not-constant: an array's size must be a constant expression
