#version 460
#extension GL_AMD_shader_trinary_minmax : require
#extension GL_AMD_gcn_shader : require
#extension GL_AMD_shader_ballot : require
#extension GL_AMD_shader_explicit_vertex_parameter : require
#extension GL_AMD_shader_fragment_mask : require
#extension GL_AMD_shader_image_load_store_lod : require
#extension GL_AMD_texture_gather_bias_lod : require
#extension GL_AMD_shader_early_and_late_fragment_tests : require
#extension GL_ARB_shader_stencil_export : require
#extension GL_ARB_gpu_shader_int64 : require
#extension GL_ARB_sparse_texture2 : require
layout(early_and_late_fragment_tests_amd) in;                   //> OpExecutionMode %main EarlyAndLateFragmentTestsAMD
layout(stencil_ref_less_front_amd) out int gl_FragStencilRefARB; //> OpExecutionMode %main StencilRefLessFrontAMD
layout(stencil_ref_greater_front_amd) out int gl_FragStencilRefARB; //! contradicts
__explicitInterpAMD in vec2 corners;                            //> OpDecorate %corners ExplicitInterpAMD
in vec2 uv;
__explicitInterpAMD centroid in float shifted;                  //! contradicts
uniform sampler2D plane;
uniform isampler2DMSArray samples;
layout(input_attachment_index = 0) uniform subpassInputMS attachment;
layout(rgba8) uniform image2D levels;
layout(rgba8) uniform imageBuffer line;
buffer Data { float f; int i; uint u; vec4 v; ivec2 at; };

void main() {
    f = min3(f, f + 1, f * 2);                                  //> FMin3AMD
    i = min3(i, i + 1, i * 2);                                  //> SMin3AMD
    u = min3(u, u + 1, u * 2);                                  //> UMin3AMD
    f = max3(f, f + 1, f * 2);                                  //> FMax3AMD
    i = max3(i, i + 1, i * 2);                                  //> SMax3AMD
    u = max3(u, u + 1, u * 2);                                  //> UMax3AMD
    f = mid3(f, f + 1, f * 2);                                  //> FMid3AMD
    i = mid3(i, i + 1, i * 2);                                  //> SMid3AMD
    u = mid3(u, u + 1, u * 2);                                  //> UMid3AMD
    f = cubeFaceIndexAMD(v.xyz);                                //> CubeFaceIndexAMD
    v.xy = cubeFaceCoordAMD(v.xyz);                             //> CubeFaceCoordAMD
    u = mbcntAMD(timeAMD());                                    //> %ulong * TimeAMD
    f = swizzleInvocationsAMD(f, uvec4(3, 2, 1, 0));            //> SwizzleInvocationsAMD
    i = swizzleInvocationsMaskedAMD(i, uvec3(31, 0, 1));        //> SwizzleInvocationsMaskedAMD
    v = writeInvocationAMD(v, -v, 5);                           //> WriteInvocationAMD * %uint_5
    f = addInvocationsAMD(f);                                   //> OpGroupFAdd * Reduce
    f = addInvocationsNonUniformAMD(f);                         //> OpGroupFAddNonUniformAMD * Reduce
    f = addInvocationsInclusiveScanAMD(f);                      //> OpGroupFAdd * InclusiveScan
    f = addInvocationsInclusiveScanNonUniformAMD(f);            //> OpGroupFAddNonUniformAMD * InclusiveScan
    f = addInvocationsExclusiveScanAMD(f);                      //> OpGroupFAdd * ExclusiveScan
    f = addInvocationsExclusiveScanNonUniformAMD(f);            //> OpGroupFAddNonUniformAMD * ExclusiveScan
    i = minInvocationsAMD(i);                                   //> OpGroupSMin * Reduce
    i = minInvocationsNonUniformAMD(i);                         //> OpGroupSMinNonUniformAMD * Reduce
    i = minInvocationsInclusiveScanAMD(i);                      //> OpGroupSMin * InclusiveScan
    i = minInvocationsInclusiveScanNonUniformAMD(i);            //> OpGroupSMinNonUniformAMD * InclusiveScan
    i = minInvocationsExclusiveScanAMD(i);                      //> OpGroupSMin * ExclusiveScan
    i = minInvocationsExclusiveScanNonUniformAMD(i);            //> OpGroupSMinNonUniformAMD * ExclusiveScan
    u = maxInvocationsAMD(u);                                   //> OpGroupUMax * Reduce
    u = maxInvocationsNonUniformAMD(u);                         //> OpGroupUMaxNonUniformAMD * Reduce
    u = maxInvocationsInclusiveScanAMD(u);                      //> OpGroupUMax * InclusiveScan
    u = maxInvocationsInclusiveScanNonUniformAMD(u);            //> OpGroupUMaxNonUniformAMD * InclusiveScan
    u = maxInvocationsExclusiveScanAMD(u);                      //> OpGroupUMax * ExclusiveScan
    u = maxInvocationsExclusiveScanNonUniformAMD(u);            //> OpGroupUMaxNonUniformAMD * ExclusiveScan
    v.xy = interpolateAtVertexAMD(corners, 2);                   //> InterpolateAtVertexAMD %corners %uint_2
    v.xy = gl_BaryCoordSmoothAMD + gl_BaryCoordSmoothCentroidAMD + gl_BaryCoordSmoothSampleAMD; //> BuiltIn BaryCoordSmoothSampleAMD
    v.zw = gl_BaryCoordNoPerspAMD + gl_BaryCoordNoPerspCentroidAMD + gl_BaryCoordNoPerspSampleAMD * gl_BaryCoordPullModelAMD.z;
    u = fragmentMaskFetchAMD(samples, ivec3(at, 1));            //> OpFragmentMaskFetchAMD %uint
    v = fragmentFetchAMD(attachment, u);                        //> OpFragmentFetchAMD %v4float
    imageStoreLodAMD(levels, at, 2, imageLoadLodAMD(levels, at, 3)); //> OpImageWrite * Lod %int_2
    i = sparseImageLoadLodAMD(levels, at, 4, v);                //> OpImageSparseRead * Lod %int_4
    v = textureGather(plane, uv, 1, 0.5);                       //> OpImageGather * %int_1 Bias %float_0_5
    v = textureGatherLodAMD(plane, uv, 2, 3);                   //> OpImageGather * %int_3 Lod %float_2
    v = textureGatherLodOffsetAMD(plane, uv, 2, ivec2(1));      //> OpImageGather * Lod|ConstOffset %
    const ivec2 offsets[4] = ivec2[](ivec2(0), ivec2(1), ivec2(2), ivec2(3));
    v = textureGatherLodOffsetsAMD(plane, uv, 2, offsets);      //> OpImageGather * Lod|ConstOffsets
    i = sparseTextureGatherLodAMD(plane, uv, 2, v);             //> OpImageSparseGather * Lod %
    i = sparseTextureGatherLodOffsetAMD(plane, uv, 2, at, v);   //> OpImageSparseGather * Lod|Offset
    i = sparseTextureGatherLodOffsetsAMD(plane, uv, 2, offsets, v, 1); //> OpImageSparseGather * Lod|ConstOffsets
    v.xy = corners;                                             //! only `interpolateAtVertexAMD` reads
    interpolateAtVertexAMD(uv, 0);                              //! `__explicitInterpAMD`
    interpolateAtVertexAMD(corners, 3);                         //! from 0 to 2
    swizzleInvocationsAMD(f, uvec4(u));                         //! must be a constant
    imageLoadLodAMD(line, 0, 1);                                //! no overload
}
