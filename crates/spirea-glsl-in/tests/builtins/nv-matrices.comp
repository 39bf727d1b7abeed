#version 460
#extension GL_NV_integer_cooperative_matrix : require
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 32) in;
layout(constant_id = 0) const int ROWS = 16;
buffer Data { float16_t halves[64]; uvec4 words[]; };
shared int8_t bytes[256];
shared fcoopmatNV<16, gl_ScopeSubgroup, 8, 8> misplaced;        //! cannot be `shared`

void main() {
    fcoopmatNV<16, gl_ScopeSubgroup, ROWS, 8> a;                //> OpTypeCooperativeMatrixNV %half %uint_3 %ROWS %uint_8
    fcoopmatNV<16, gl_ScopeSubgroup, 8, 8> b = fcoopmatNV<16, gl_ScopeSubgroup, 8, 8>(1.0); //> OpConstantComposite * %half_0x1p_0
    fcoopmatNV<32, gl_ScopeSubgroup, ROWS, 8> c;
    coopMatLoadNV(a, halves, 0, 24, true);                      //> OpCooperativeMatrixLoadNV * %uint_24 %true
    c = fcoopmatNV<32, gl_ScopeSubgroup, ROWS, 8>(a);           //> OpFConvert
    c = coopMatMulAddNV(a, b, c) * 2.0 - c;                     //> OpCooperativeMatrixMulAddNV
    float own[c.length()];                                      //> OpSpecConstantOp %uint CooperativeMatrixLengthNV
    own[0] = c[1];
    coopMatStoreNV(c, words, 1, 5, false);                      //> OpCooperativeMatrixStoreNV * %uint_5 %false
    icoopmatNV<8, gl_ScopeSubgroup, 8, 8> i;                    //> OpTypeCooperativeMatrixNV %char
    ucoopmatNV<32, gl_ScopeSubgroup, 8, 8> u;                   //> OpTypeCooperativeMatrixNV %uint
    coopMatLoadNV(i, bytes, 0, 8, false);
    u = ucoopmatNV<32, gl_ScopeSubgroup, 8, 8>(i);
    coopMatMulAddNV(b, a, c);                                   //! M by K, K by N and M by N
    coopMatMulAddNV(i, i, u);                                   //! no overload
    coopMatLoadNV(a, halves, 0, 8, words[0].x > 0);             //! must be a constant
    coopMatLoad(a, halves, 0, 8, 0);                            //! no overload
    b * b;                                                      //! does not take `fcoopmatNV<16, 3, 8, 8>`
    fcoopmatNV<8, gl_ScopeSubgroup, 8, 8> narrow;               //! no such components of 8 bits
    fcoopmatNV<16, gl_ScopeSubgroup, 8> flatter;                //! a width, a scope, rows and columns
}
