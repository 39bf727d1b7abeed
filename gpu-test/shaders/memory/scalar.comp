// Both buffers have to be words.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_scalar_block_layout : require
#define LAYOUT scalar
#include "../include/layout.glsl"
