#version 460
#extension GL_NV_geometry_shader_passthrough : require
layout(triangles) in;                                           //> OpExecutionMode %main OutputVertices 3
layout(passthrough) in gl_PerVertex { vec4 gl_Position; };      //> OpExecutionMode %main OutputTriangleStrip
layout(location = 0, passthrough) in vec4 color;                //> OpDecorate %color PassthroughNV
layout(location = 1) in Block { layout(passthrough) vec2 uv; int layer; } blocks[]; //> OpMemberDecorate %Block 0 PassthroughNV
layout(location = 0, passthrough) out vec4 onward;              //! an output cannot be `passthrough`

void main() {
    gl_Layer = blocks[0].layer;
    EmitVertex();                                               //! emits no vertices
}
