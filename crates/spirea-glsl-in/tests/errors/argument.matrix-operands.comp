#version 450
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
void main() {
    coopmat<int, gl_ScopeSubgroup, 8, 8, gl_MatrixUseA> a;
    coopmat<int, gl_ScopeSubgroup, 8, 8, gl_MatrixUseB> b;
    coopmat<int, gl_ScopeSubgroup, 8, 8, gl_MatrixUseAccumulator> c;
    c = coopMatMulAdd(a, b, c, 32);
}

//> 8:32 glsl-argument: `coopMatMulAdd` takes 0 or `gl_MatrixOperandsSaturatingAccumulation` here
