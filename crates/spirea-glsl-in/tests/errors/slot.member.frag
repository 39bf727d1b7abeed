#version 450
layout(location = 0) in Given { vec2 first; layout(component = 2) vec4 second; };
void main() {}

//> 2:72 glsl-slot: a `component` needs a `location`
