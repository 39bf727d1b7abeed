// The store has MakePointerAvailable and NonPrivatePointer.
#version 460
#extension GL_EXT_buffer_reference2 : require
layout(buffer_reference) buffer P { uint x; };
layout(push_constant) uniform U { P p; };
void main() {
    coherent P q = p;
    q.x = 1;
}
