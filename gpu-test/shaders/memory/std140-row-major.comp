// Matrices that are kept by rows, with padding.
#version 460
#extension GL_GOOGLE_include_directive : require
#define LAYOUT std140, row_major
#include "../include/layout.glsl"
