#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_ARB_shader_ballot : require
#extension GL_ARB_gpu_shader_int64 : require
buffer Data { uint u; vec2 v; uint64_t wide; };

void main() {
    v = subgroupExclusiveAdd(v);                    //> OpGroupNonUniformFAdd %v2float %uint_3 ExclusiveScan
    u = subgroupClusteredMax(u, 4);                 //> OpGroupNonUniformUMax * ClusteredReduce * %uint_4
    u = uint(subgroupXor(u > 0));                   //> OpGroupNonUniformLogicalXor
    u = subgroupBallotBitCount(gl_SubgroupLtMask);  //> OpGroupNonUniformBallotBitCount * Reduce
    v = subgroupQuadSwapDiagonal(v);                //> OpGroupNonUniformQuadSwap * %uint_2
    wide = ballotARB(u > 0) & gl_SubGroupLtMaskARB; //> OpSubgroupBallotKHR
    subgroupClusteredAdd(u, 3);                     //! a power of 2
    subgroupClusteredAdd(u, u);                     //! must be a constant
    subgroupAdd(wide);                              //! GL_EXT_shader_subgroup_extended_types_int64
    subgroupShuffle(u, u);                          //! GL_KHR_shader_subgroup_shuffle
    subgroupAnd(v);                                 //! no overload of `subgroupAnd`
}
