// The module has no capability but Shader, since only an uncalled function names what has 64 bits.
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
layout(constant_id = 0) const int COUNT = 2;
const int64_t WIDE = int64_t(COUNT);
shared double sums[64];
void uncalled() { sums[0] = WIDE; }
void main() {}
