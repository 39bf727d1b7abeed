#version 320 es
layout(points) in;
layout(points, max_vertices = 1) out;

void main() {
    gl_Position = gl_in[0].gl_Position;
    gl_Layer = gl_InvocationID;     //> BuiltIn InvocationId
    gl_PointSize = 1.0;             //! `gl_PointSize`
    EmitVertex();                   //> OpEmitVertex
    EndStreamPrimitive(0);          //! GL_ARB_gpu_shader5
}
