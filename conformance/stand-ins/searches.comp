#version 450
#extension GL_GOOGLE_include_directive : require
#include "wide.h"
layout(local_size_x = SIZE) in;
void main() {}
