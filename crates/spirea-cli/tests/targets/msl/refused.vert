// Each feature that MSL lacks has its own error.
// has: MSL has no 64-bit floats
// has: MSL has no CullDistance
// has: MSL has no SIMD-group functions in vertex functions
#version 450
#extension GL_KHR_shader_subgroup_vote : require
layout(binding = 0) uniform Data { double wide; };
void main() {
    gl_Position.x = float(wide);
    gl_Position.y = float(subgroupAny(gl_VertexIndex == 0));
    gl_CullDistance[0] = 1.0;
}

//> error[unsupported-type]: MSL has no 64-bit floats (in `OpLoad`)
//>  --> refused.vert:9:5
//>   |
//> 9 |     gl_Position.x = float(wide);
//>   |     ^^^^^^^^^^^
//>   |
//>   = help: use 32-bit floats
//>
//> error[unsupported-operation]: MSL has no SIMD-group functions in vertex functions (in `OpGroupNonUniformAny`)
//>   --> refused.vert:10:5
//>    |
//> 10 |     gl_Position.y = float(subgroupAny(gl_VertexIndex == 0));
//>    |     ^^^^^^^^^^^
//>    |
//>    = help: do this work in a compute shader
//>
//> error[unsupported-interface]: MSL has no CullDistance built-in of this type in this stage (in `OpStore`)
//>   --> refused.vert:11:5
//>    |
//> 11 |     gl_CullDistance[0] = 1.0;
//>    |     ^^^^^^^^^^^^^^^
//>    |
//>    = help: use a clip distance, or pass the distance as a varying and discard by it
