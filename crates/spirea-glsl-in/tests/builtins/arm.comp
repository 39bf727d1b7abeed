#version 460
#extension GL_ARM_tensors : require
#extension GL_ARM_shader_core_builtins : require
#extension GL_EXT_bfloat16 : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x = 32) in;
layout(binding = 0) uniform readonly tensorARM<int, 2> sources[2]; //> OpTypeTensorARM %int %uint_2
layout(binding = 1) uniform writeonly tensorARM<float, 1> target; //> OpDecorate %target NonReadable
layout(binding = 2) buffer Data { float data[]; };
uniform tensorARM<bfloat16_t, 1> encoded;                       //! GL_ARM_tensors_bfloat16
uniform tensorARM<vec2, 1> pairs;                               //! the components cannot be

uint width(writeonly tensorARM<float, 1> t) { return tensorSizeARM(t, 0); } //> OpTensorQuerySizeARM

void main() {
    int row[4];
    uint at[2] = uint[](gl_CoreIDARM + gl_CoreCountARM + gl_CoreMaxIDARM, gl_WarpIDARM + gl_WarpMaxIDARM); //> BuiltIn WarpMaxIDARM
    tensorReadARM(sources[nonuniformEXT(at[0])], at, row);      //> OpCapability StorageTensorArrayNonUniformIndexingARM
    tensorReadARM(sources[1], at, row[0], gl_TensorOperandsOutOfBoundsValueARM, 7); //> OpTensorReadARM %int * OutOfBoundsValueARM %int_7
    tensorWriteARM(target, uint[](width(target)), 1.5, gl_TensorOperandsNonTemporalARM); //> OpTensorWriteARM * NontemporalARM
    coopmat<float, gl_ScopeSubgroup, 8, 16, gl_MatrixUseA> m;
    coopMatLoad(m, data, 0, 4, gl_CooperativeMatrixLayoutRowBlockedInterleavedARM); //> OpCapability CooperativeMatrixLayoutsARM
    coopMatLoad(m, data, 0, 8, 4203);                           //! a stride of 1, 2 or 4
    tensorWriteARM(sources[0], at, 1);                          //! cannot write to `readonly`
    tensorWriteARM(target, at, 1.0);                            //! as many coordinates
    tensorWriteARM(target, uint[](0), 1.0, 2, 0.0);             //! takes no `gl_TensorOperandsOutOfBoundsValueARM`
    tensorReadARM(sources[0], at, row, 2);                      //! takes a last value
    tensorReadARM(sources[0], at, row, at[0]);                  //! must be a constant
    tensorReadARM(sources[0], at, row, 2, row[0]);              //! value out of bounds
    tensorSizeARM(target, 1);                                   //! below the tensor's rank
}
