// Each feature gets its own error, with the first version that has it.
// options: --glsl-version 300es
#version 450
layout(binding = 0) buffer Levels { int levels; };
layout(binding = 1) uniform samplerCubeArray skies;
layout(location = 0) in vec4 at;
layout(location = 0) out vec4 color;
void main() { levels = textureQueryLevels(skies); color = dFdxFine(at); }

//> error[glsl-output-version]: GLSL ES 3.00 has no storage buffers (in `OpStore`)
//>  --> refused-by-version.frag:8:15
//>   |
//> 8 | void main() { levels = textureQueryLevels(skies); color = dFdxFine(at); }
//>   |               ^^^^^^
//>   |
//>   = help: build a variant of the shader without it, or use `--glsl-version 310es`
//>
//> error[glsl-output-version]: GLSL ES 3.00 has no query of a texture's levels (in `OpImageQueryLevels`)
//>  --> refused-by-version.frag:8:15
//>   |
//> 8 | void main() { levels = textureQueryLevels(skies); color = dFdxFine(at); }
//>   |               ^^^^^^
//>   |
//>   = help: build a variant of the shader without it, or use `--glsl-version 330`
//>
//> error[glsl-output-version]: GLSL ES 3.00 has no cube map arrays (in `OpImageQueryLevels`)
//>  --> refused-by-version.frag:8:15
//>   |
//> 8 | void main() { levels = textureQueryLevels(skies); color = dFdxFine(at); }
//>   |               ^^^^^^
//>   |
//>   = help: build a variant of the shader without it, or use `--glsl-version 310es`
//>
//> error[glsl-output-version]: GLSL ES 3.00 has no fine derivatives (in `OpDPdxFine`)
//>  --> refused-by-version.frag:8:15
//>   |
//> 8 | void main() { levels = textureQueryLevels(skies); color = dFdxFine(at); }
//>   |               ^^^^^^
//>   |
//>   = help: build a variant of the shader without it, or use `--glsl-version 330`
