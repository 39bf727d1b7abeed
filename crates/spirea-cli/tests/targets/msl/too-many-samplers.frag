// has: `--argument-buffer 0` binds its whole set as one buffer
#version 450
#define SAMPLER(n) layout(binding = n) uniform sampler2D s##n;
#define AT(n) texture(s##n, vec2(0.5)) +
#define ALL(M) M(0) M(1) M(2) M(3) M(4) M(5) M(6) M(7) M(8) M(9) M(10) M(11) M(12) M(13) M(14) M(15) M(16)
ALL(SAMPLER)
layout(location = 0) out vec4 result;
void main() { result = ALL(AT) 0.0; }

//> error[unsupported-resource]: none of the 16 samplers that Metal has is left for this
//>  --> too-many-samplers.frag:6
//>   |
//> 6 | ALL(SAMPLER)
//>   | ^^^^^^^^^^^^
//>   |
//>   = help: `--argument-buffer 0` binds its whole set as one buffer
