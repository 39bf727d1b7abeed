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

//> 6:5 glsl-access: this cannot be written: it is an input
//> 7:5 glsl-access: this cannot be written: it is a constant
//> 9:20 glsl-access: this is `writeonly`, so it cannot be read
//> 9:5 glsl-access: this cannot be written: its swizzle repeats a component
