#version 450
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#pragma use_vulkan_memory_model
layout(local_size_x = 32) in;
buffer Data { int numbers[]; };
const int by_rows = gl_CooperativeMatrixLayoutRowMajor;

void main() {
    coopmat<int, gl_ScopeSubgroup, 8, 4, gl_MatrixUseA> a;
    coopmat<uint, gl_ScopeSubgroup, 4, 8, gl_MatrixUseB> b;
    coopmat<uint, gl_ScopeSubgroup, 8, 8, gl_MatrixUseAccumulator> c;
    int own[32];
    coopMatLoad(a, numbers, 0, 16, by_rows);    //> OpCooperativeMatrixLoadKHR * %int_0 %uint_16
    c = coopMatMulAdd(a, b, c);                 //> OpCooperativeMatrixMulAddKHR * MatrixASignedComponentsKHR
    coopMatStore(c, numbers, 0, 8, by_rows);    //> OpCooperativeMatrixStoreKHR
    coopMatMulAdd(b, b, c);                     //! gl_MatrixUseA
    coopMatLoad(a, own, 0, 4, by_rows);         //! in a buffer or is shared
}
