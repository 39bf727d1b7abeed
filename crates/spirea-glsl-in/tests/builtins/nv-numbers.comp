#version 460
#extension GL_NV_gpu_shader5 : require
#extension GL_NV_explicit_typecast : require
#extension GL_NV_shader_atomic_fp16_vector : require
#extension GL_NV_shader_atomic_int64 : require
#extension GL_NV_shader_subgroup_partitioned : require
#extension GL_EXT_buffer_reference : require
layout(buffer_reference) buffer Link { int next; };
buffer Data { f16vec2 pair; f16vec3 triple; uint64_t wide; int8_t tiny; vec3 v; uint u; };
layout(rgba16f) uniform image2D halves;
struct One { int x; };

void main() {
    v = (vec3)(1.0, 2.0) + (float) -tiny * (u) - (float)(int)v.x; //> OpConvertFToS
    u = (uint)((Link)wide).next;                                //> OpConvertUToPtr
    u += uint(anyThreadNV(u > 0) && allThreadsNV(u > 1) && allThreadsEqualNV(u > 2)); //> OpSubgroupAllEqualKHR
    atomicAdd(pair, pair);                                      //> OpAtomicFAddEXT %v2half
    atomicMax(wide, 1ul);                                       //> OpAtomicUMax %ulong
    imageAtomicMin(halves, ivec2(0), f16vec4(1));               //> OpCapability AtomicFloat16VectorNV
    uvec4 part = subgroupPartitionNV(v);                        //> OpExtension "SPV_NV_shader_subgroup_partitioned"
    u = subgroupPartitionedAddNV(u, part);                      //> OpGroupNonUniformIAdd * PartitionedReduce
    u = subgroupPartitionedInclusiveAddNV(u, part);             //> OpGroupNonUniformIAdd * PartitionedInclusive
    u = subgroupPartitionedExclusiveAddNV(u, part);             //> OpGroupNonUniformIAdd * PartitionedExclusive
    u = subgroupPartitionedMulNV(u, part);                      //> OpGroupNonUniformIMul * PartitionedReduce
    u = subgroupPartitionedInclusiveMulNV(u, part);             //> OpGroupNonUniformIMul * PartitionedInclusive
    u = subgroupPartitionedExclusiveMulNV(u, part);             //> OpGroupNonUniformIMul * PartitionedExclusive
    u = subgroupPartitionedMinNV(u, part);                      //> OpGroupNonUniformUMin * PartitionedReduce
    u = subgroupPartitionedInclusiveMinNV(u, part);             //> OpGroupNonUniformUMin * PartitionedInclusive
    u = subgroupPartitionedExclusiveMinNV(u, part);             //> OpGroupNonUniformUMin * PartitionedExclusive
    u = subgroupPartitionedMaxNV(u, part);                      //> OpGroupNonUniformUMax * PartitionedReduce
    u = subgroupPartitionedInclusiveMaxNV(u, part);             //> OpGroupNonUniformUMax * PartitionedInclusive
    u = subgroupPartitionedExclusiveMaxNV(u, part);             //> OpGroupNonUniformUMax * PartitionedExclusive
    u = subgroupPartitionedAndNV(u, part);                      //> OpGroupNonUniformBitwiseAnd * PartitionedReduce
    u = subgroupPartitionedInclusiveAndNV(u, part);             //> OpGroupNonUniformBitwiseAnd * PartitionedInclusive
    u = subgroupPartitionedExclusiveAndNV(u, part);             //> OpGroupNonUniformBitwiseAnd * PartitionedExclusive
    u = subgroupPartitionedOrNV(u, part);                       //> OpGroupNonUniformBitwiseOr * PartitionedReduce
    u = subgroupPartitionedInclusiveOrNV(u, part);              //> OpGroupNonUniformBitwiseOr * PartitionedInclusive
    u = subgroupPartitionedExclusiveOrNV(u, part);              //> OpGroupNonUniformBitwiseOr * PartitionedExclusive
    u = subgroupPartitionedXorNV(u, part);                      //> OpGroupNonUniformBitwiseXor * PartitionedReduce
    u = subgroupPartitionedInclusiveXorNV(u, part);             //> OpGroupNonUniformBitwiseXor * PartitionedInclusive
    u = subgroupPartitionedExclusiveXorNV(u, part);             //> OpGroupNonUniformBitwiseXor * PartitionedExclusive
    atomicAdd(triple, triple);                                  //! no overload
    imageAtomicAdd(halves, ivec2(0), pair);                     //! format `rg16f`
    (One)tiny;                                                  //! cast to a struct
    (vec4)v;                                                    //! needs 4 components
}
