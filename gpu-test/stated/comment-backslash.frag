// Right: the comment swallows the next line.
// Expect: color = 1.0 1.0 1.0 1.0
#version 450
layout(location=0) in vec2 uv; layout(location=0) out vec4 o;
void main() { o = vec4(1);
  // see C:\shaders\
  o *= 0.5;
}
