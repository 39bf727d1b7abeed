#version 330
#extension GL_ARB_shading_language_packing : require
out vec4 color;

void main() {
    color = unpackUnorm4x8(uint(gl_PrimitiveID));   //> UnpackUnorm4x8
    bitCount(gl_PrimitiveID);                       //! needs `#version 400`
}
