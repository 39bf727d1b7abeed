#version 450
// The entry point stays, and what it calls without a body is imported.
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { float values[]; };
layout(binding = 1, rgba8) uniform writeonly image2D picture;

float twice(float x);
void split(inout float whole, out float part);
void paint(layout(rgba8) writeonly image2D target);

float scale(float x) { return x * 3.0; }

void main() {
    split(values[1], values[2]);
    values[0] = twice(values[0]);
    paint(picture);
}
