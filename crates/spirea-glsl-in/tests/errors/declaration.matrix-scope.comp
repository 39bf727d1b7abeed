#version 450
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
coopmat<float, gl_ScopeDevice, 8, 8, gl_MatrixUseA> wide;
void main() {}

//> 4:1 glsl-declaration: the scope must be `gl_ScopeSubgroup` or `gl_ScopeWorkgroup`
