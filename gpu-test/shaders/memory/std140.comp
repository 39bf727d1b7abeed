// Padded arrays and matrices, as BufferBlock and with OpCopyLogical.
// Options: --target-env vulkan1.0
// Options: --target-env vulkan1.2
#version 460
#extension GL_GOOGLE_include_directive : require
#define LAYOUT std140
#include "../include/layout.glsl"
