#version 460
#extension GL_QCOM_tile_shading : require
#extension GL_QCOM_cooperative_matrix_conversion : require
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(shading_rate_xQCOM = 2, shading_rate_zQCOM = 3) in;      //> OpExecutionMode %main TileShadingRateQCOM 2 1 3
layout(shading_rate_yQCOM = 3) in;                              //! cannot be 3
buffer Data { uint words[16]; float16_t halves[16]; };

void main() {
    uint part[8];
    coopmat<float16_t, gl_ScopeSubgroup, 32, 16, gl_MatrixUseA> a;
    coopmat<float16_t, gl_ScopeSubgroup, 32, 16, gl_MatrixUseB> b;
    extractSubArrayQCOM(words, 4, part);                        //> OpExtractSubArrayQCOM * %int_4
    bitcastQCOM(part, halves);                                  //> OpBitCastArrayQCOM
    vectorToCoopmatQCOM(halves, a);                             //> OpCompositeConstructCoopMatQCOM
    coopmatToVectorQCOM(a, part);                               //> OpCompositeExtractCoopMatQCOM
    bitcastQCOM(words, halves);                                 //! the same size in bytes
    extractSubArrayQCOM(part, 0, words);                        //! no longer than the source
    vectorToCoopmatQCOM(words, a);                              //! the size of a row
    vectorToCoopmatQCOM(part, b);                               //! 32 bytes
}
