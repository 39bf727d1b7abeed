// Matrices that are kept by rows, and a uniform buffer that has to be words.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_scalar_block_layout : require
#define LAYOUT std430, row_major
#include "../include/layout.glsl"
