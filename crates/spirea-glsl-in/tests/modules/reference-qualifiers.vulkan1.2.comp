// The stores of 1 to 4 are coherent, that of 5 is volatile too, and those of 6 and 7 are neither.
#version 460
#extension GL_EXT_buffer_reference2 : require
layout(buffer_reference) buffer P { uint x; };
layout(buffer_reference) readonly buffer Fixed { uint x; };
layout(push_constant) uniform U { P plain; coherent P member; Fixed promised; };
void set(volatile P target) { target.x = 5; }
void main() {
    coherent P q = plain;
    q[1].x = 1;
    (2 + q - 1).x = 2;
    (gl_LocalInvocationIndex == 0 ? q : plain).x = 3;
    member.x = 4;
    set(plain);
    plain.x = 6;
    promised.x = 7;
}
