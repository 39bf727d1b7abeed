#version 450
#extension GL_GOOGLE_include_directive : require
#include "size.h"
layout(local_size_x = SIZE) in;
void main() {}
