#version 310 es
// Only the multiplications are RelaxedPrecision, of all the arithmetic and the unpacking.
precision highp float;
precision highp int;
layout(location = 0) in highp float high;
layout(location = 1) in mediump float medium;
layout(location = 2) flat in uint bits;
layout(location = 0) out mediump float result;
mediump float difference() { return high - 1.0; }
void main() {
    result = +(result = high + 1.0);
    result += high;
    result *= medium;
    result = difference() - high;
    result = float(gl_FrontFacing) * 2.0;
    result = unpackHalf2x16(bits).x * 2.0;
    highp float full = float(gl_FrontFacing) + 2.0;
}
