// Right: inputs and outputs of 16 bits keep their values.
// Vertex: short-varyings.vert
// Vulkan: skipped
// Expect: color = -5.0 -5536.0 65531.0 0.5
// Run: with f16
// Run: without f16
// Options: --f16-as-f32
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(location = 0) in Block { flat i16vec2 signs; flat uint16_t counts[2]; f16vec2 halves; };
layout(location = 0) out vec4 color;
void main() { color = vec4(signs, counts[counts[0]], halves.x); }
