#version 450
writeonly shared int numbers[4];
void main() {}

//> 2:1 glsl-qualifier: `shared` memory cannot be `writeonly`
