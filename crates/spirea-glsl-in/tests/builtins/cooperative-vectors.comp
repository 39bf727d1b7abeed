#version 460
#extension GL_NV_cooperative_vector : require
#extension GL_EXT_long_vector : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(constant_id = 0) const int N = 3;
buffer Weights { float16_t weights[]; };
readonly buffer Fixed { float16_t given[]; };
shared float16_t near[16];
buffer Holder { coopvecNV<float, 2> held; };                    //! cannot hold

void main() {
    coopvecNV<float16_t, 3> v = coopvecNV<float16_t, 3>(vec2(weights[0]), 1), w; //> OpTypeVectorIdEXT %half %uint_3
    coopvecNV<int, N> i = coopvecNV<int, N>(w.length());
    coopVecLoadNV(w, near, 16);                                 //> OpCooperativeVectorLoadNV * %near %uint_16
    v = max(fma(v, w, -v), tanh(w)) * 2.0hf;                    //> OpVectorTimesScalar
    i = (i << i & ~i) * 3;                                      //> OpShiftLeftLogical
    coopVecMatMulAddNV(v, w, gl_ComponentTypeFloat16NV, given, 64, 0, given, 32, 0, 3, 3, 1, false, 48); //> OpCooperativeVectorMatrixMulAddNV * %uint_64 %int_0 * %uint_32 %int_0 %uint_3 %uint_3 %int_1 %false %uint_48
    coopVecMatMulNV(i, i, gl_ComponentTypeSignedInt8NV, given, 0, 3, N, N, 2, false, 0); //> MatrixBSignedComponentsKHR|MatrixResultSignedComponentsKHR
    coopVecOuterProductAccumulateNV(v, w, weights, 80, 96, 3, 0); //> OpCooperativeVectorOuterProductAccumulateNV * %uint_80 * %int_3 %int_0 %uint_96
    coopVecReduceSumAccumulateNV(v, weights, 112);              //> OpCooperativeVectorReduceSumAccumulateNV * %uint_112 %
    coopVecStoreNV(coopvecNV<float, 3>(v), weights, 128);       //> OpCooperativeVectorStoreNV * %uint_128 %
    vector<float, 5> wide = vector<float, 5>(coopvecNV<float, 5>(v[1]));
    coopVecStoreNV(wide, weights, 0);
    coopVecStoreNV(v, given, 0);                                //! cannot write to `readonly`
    coopVecMatMulNV(v, w, 0, near, 0, 0, 3, 3, 0, false, 16);   //! an array that is in a buffer
    coopVecMatMulNV(v, w, 0, given, 0, 0, 4, 3, 0, false, 16);  //! as many rows as the result
    coopVecMatMulNV(v, w, 0, given, 0, 0, 3, 4, 0, false, 16);  //! as many columns as the input
    coopVecMatMulNV(v, w, 99, given, 0, 0, 3, 3, 0, false, 16); //! gl_ComponentType
    coopVecMatMulNV(v, w, 0, given, 0, 0, 3, 3, i[0], false, 16); //! must be a constant
    coopvecNV<int8_t, 3> bytes;
    coopVecMatMulNV(bytes, w, 0, given, 0, 0, 3, 3, 0, false, 16); //! needs a result of
    v + 1.0hf;                                                  //! does not take
    sin(v);                                                     //! no overload
    coopvecNV<float, 3>(1, 2);                                  //! needs 3 components
}
