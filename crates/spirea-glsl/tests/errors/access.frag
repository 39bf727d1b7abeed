#version 450
layout(location = 0) in vec2 uv;
layout(binding = 0) writeonly buffer Sink { float sink; };
const int LIMIT = 4;
void main() {
    uv.x = 1.0;
    LIMIT++;
    vec2 copy;
    copy.xx = vec2(sink);
}
