#version 450
void main() {
    switch (1) {
        case 1: continue;
        case 1: break;
    }
    break;
}

//> 4:17 glsl-control-flow: `continue` must be in a loop
//> 5:9 glsl-control-flow: this `switch` already has this label
//> 7:5 glsl-control-flow: `break` must be in a loop or a `switch`
