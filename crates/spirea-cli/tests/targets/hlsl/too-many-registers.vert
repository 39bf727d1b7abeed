// The locations and the position fit, but not with a clip distance.
// has: Direct3D passes 32 registers between stages
#version 450
layout(location = 30) out vec4 last;
void main() {
    last = vec4(1.0);
    gl_ClipDistance[0] = 1.0;
}

//> error[unsupported-interface]: Direct3D passes 32 registers between stages, with the built-ins (in `OpVariable`)
//>  --> too-many-registers.vert:7
//>   |
//> 7 |     gl_ClipDistance[0] = 1.0;
//>   |     ^^^^^^^^^^^^^^^^^^^^^^^^^
//>   |
//>   = help: use fewer locations; with `--link` the gaps between them take none
