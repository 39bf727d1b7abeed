// These are only warnings, so the shader lacks `main` to fail.
#version 450
const float INFINITY = uintBitsToFloat(0x7f800000u);
const float MEANT = INFINITY - INFINITY;
const vec2 LARGE = vec2(1.0, 1e30) * 1e30;
const float ROOT = sqrt(-1.0);
const float NARROWED = float(1e300lf);

//> 5:20 glsl-not-finite: this constant is infinite as `vec2`, though its operands are finite
//> 6:20 glsl-not-finite: this constant is NaN as `float`, though its operands are finite
//> 7:24 glsl-not-finite: this constant is infinite as `float`, though its operands are finite
//> 7:38 glsl-function: the shader has no `main` function
