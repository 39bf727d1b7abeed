#version 450
layout(location = 0) in mat2 turn;
layout(location = 1) in vec2 shift;
out vec4 color;
uniform sampler2D heights;
void main() {
}

//> 3:30 glsl-slot: location 1 is already taken
//> 4:10 glsl-slot: this output has no location
//>     add `layout(location = N)`, or pass `--auto-map-locations`
//> 5:19 glsl-slot: this resource has no binding
//>     add `layout(binding = N)`, or pass `--auto-map-bindings`
