#version 450
#ifndef SIZE
#define SIZE 1
#endif
layout(local_size_x = SIZE + 0) in;
void main() {}
