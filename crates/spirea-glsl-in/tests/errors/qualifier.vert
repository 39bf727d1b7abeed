#version 450
layout(location = 0) flat smooth out float a;
layout(location = 1) readonly out float b;
struct Light { flat float power; };
void main() {
    uniform float c;
}

//> 2:27 glsl-qualifier: this repeats or contradicts an earlier qualifier
//> 3:8 glsl-qualifier: an output cannot be `readonly`
//> 3:8 glsl-qualifier: what is not an image or in a buffer cannot be `readonly`
//> 4:16 glsl-qualifier: a member of a struct cannot be `flat`
//> 6:5 glsl-qualifier: a variable here cannot be `uniform`
