// Right: constants can be stored with only the storage extensions.
// Expect: 2 = 0x00023c00 3
#version 450
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_8bit_storage : require
layout(local_size_x = 1) in;
layout(binding = 2) buffer Out { float16_t h; uint16_t s; uint8_t b; };
void main() { h = float16_t(1.0); s = uint16_t(2u); b = uint8_t(3u); }
