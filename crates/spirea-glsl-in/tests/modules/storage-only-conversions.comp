// Each conversion goes through 32 bits, so the module has no Float16, Int16 or Int8.
#version 450
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_8bit_storage : require
layout(constant_id = 0) const int SPECIALIZED = 3;
layout(binding = 2) buffer Out { f16vec2 pair; float16_t h; int16_t s; uint8_t b; float f; };
void main() {
    pair = f16vec2(0.5);
    h = float16_t(s);
    s = int16_t(SPECIALIZED);
    b = uint8_t(f);
    f = bool(b) ? float(s) : float(int(h));
}
