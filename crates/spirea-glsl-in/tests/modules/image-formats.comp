#version 450
layout(binding = 0, rgba8) writeonly uniform image2D colors;
layout(binding = 1, r32f) writeonly uniform image2D depths;

void clear(writeonly image2D target) {
    imageStore(target, ivec2(0), vec4(0.0));
}

void main() {
    clear(colors);
    clear(depths);
}
