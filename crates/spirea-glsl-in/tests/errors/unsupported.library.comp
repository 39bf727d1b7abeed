#version 450
float first() { return 1.0; }
float value = first();

//> 3:7 glsl-unsupported: in a library with no `main`, a global's initializer must be constant
//>     assign the value in a function
