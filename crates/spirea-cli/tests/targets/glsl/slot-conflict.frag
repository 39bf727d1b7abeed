// options: --slot 0:0=5 --slot 0:1=5
#version 450
layout(binding = 0) uniform sampler2D first;
layout(binding = 1) uniform sampler2D second;
layout(location = 0) out vec4 color;
void main() { color = texture(first, vec2(0.0)) + texture(second, vec2(0.0)); }

//> error[link-conflict]: `--slot` puts both 0:0 and 0:1 at 5
//>  --> slot-conflict.frag:4
//>   |
//> 4 | layout(binding = 1) uniform sampler2D second;
//>   | ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
//>   |
//>   = help: give each a number of its own
