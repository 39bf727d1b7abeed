// Two varyings for a fragment shader, and eight targets that sum its results.
layout(location = 0) in vec4 at;
layout(location = 1) in vec4 other;
layout(location = 0) out vec4 colors[8];

int result_count = 0;

void put(vec4 v) {
    int target = result_count % 8;
    colors[target] = result_count < 8 ? v : colors[target] * 0.75 + v;
    result_count++;
}
void put(float v) { put(vec4(v)); }

// Gives a value to the targets that have none yet.
void finish() {
    while (result_count < 8) put(0.0);
}
