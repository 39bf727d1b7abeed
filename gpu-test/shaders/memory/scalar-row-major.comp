// Matrices that are kept by rows, in words.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_scalar_block_layout : require
#define LAYOUT scalar, row_major
#include "../include/layout.glsl"
