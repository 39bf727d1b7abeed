#version 450
#extension GL_EXT_buffer_reference : require

layout(constant_id = 0) const int COUNT = 4;
const float SCALE = 2.0;
const double UNUSED = 1.0;

layout(buffer_reference) buffer Node;
layout(buffer_reference) buffer Node {
    Node next;
    layout(row_major) mat2x3 turn;
};
layout(binding = 0) buffer Data {
    Node head;
    float values[];
};
layout(binding = 1) uniform sampler2D maps[COUNT];

struct Pair {
    bool is_set;
    vec2 at;
};

float scaled(float x, float by, inout int calls);

void main() {
    int calls;
    const int FIRST = 1;
    float unused;
    for (int i = FIRST; i < COUNT; i++) {
        Pair pair = Pair(i > 2 && values[i] > 0.0, vec2(0.0));
        if (pair.is_set) {
            float calls = 1.0;
            values[i] = calls;
            continue;
        } else {
        }
        values[i] = scaled(values[i], SCALE, calls);
    }
}

float scaled(float x, float by, inout int calls) {
    calls++;
    x *= by;
    return x;
}
