#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(location = 0) out Block { flat i16vec2 signs; flat uint16_t counts[2]; f16vec2 halves; };
void main() {
    gl_Position = vec4(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1, 0, 1);
    signs = i16vec2(-5, 30000);
    signs.y += signs.y;
    counts = uint16_t[](uint16_t(1), uint16_t(signs.x));
    halves = f16vec2(0.5, 2);
}
