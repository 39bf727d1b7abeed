#version 460
#extension GL_QCOM_image_processing : require
#extension GL_QCOM_image_processing2 : require
#extension GL_QCOM_image_processing3 : require
#extension GL_QCOM_tile_shading : require
#extension GL_QCOM_multiple_wait_queues : require
layout(non_coherent_attachment_readQCOM) in;                    //> OpExecutionMode %main NonCoherentTileAttachmentReadQCOM
layout(tile_attachmentQCOM, rgba8) uniform image2D tile;        //> OpVariable * TileAttachmentQCOM
layout(tile_attachmentQCOM, rgba8) uniform image3D deep;        //! two dimensions
uniform sampler2D plane, blocks[2];
uniform sampler2DArray weights;                                 //> OpDecorate %weights WeightTextureQCOM
uniform texture2D target;                                       //> OpDecorate %target BlockMatchTextureQCOM
uniform sampler window;                                         //> OpDecorate %window BlockMatchSamplerQCOM
out vec4 o;

void take(sampler s) {}
layout(tile_attachmentQCOM) uniform sampler near;
vec4 match(sampler2D t) { return textureBlockMatchSADQCOM(t, uvec2(0), t, uvec2(0), uvec2(1)); } //! not supported

void main() {
    uvec2 at = gl_TileOffsetQCOM + gl_TileDimensionQCOM.xy + gl_TileApronSizeQCOM; //> BuiltIn TileApronSizeQCOM
    o = imageLoad(tile, ivec2(at));
    o += textureWeightedQCOM(plane, o.xy, weights);             //> OpImageSampleWeightedQCOM
    o += textureBoxFilterQCOM(plane, o.xy, o.zw);               //> OpImageBoxFilterQCOM
    o += textureBlockMatchSADQCOM(sampler2D(target, window), at, blocks[1], at, at); //> OpImageBlockMatchSADQCOM
    o += textureBlockMatchSSDQCOM(sampler2D(target, window), at, blocks[1], at, at); //> OpImageBlockMatchSSDQCOM
    o += textureBlockMatchWindowSADQCOM(sampler2D(target, window), at, blocks[1], at, at); //> OpImageBlockMatchWindowSADQCOM
    o += textureBlockMatchWindowSSDQCOM(sampler2D(target, window), at, blocks[1], at, at); //> OpImageBlockMatchWindowSSDQCOM
    o += textureBlockMatchGatherSADQCOM(sampler2D(target, window), at, blocks[1], at, at); //> OpImageBlockMatchGatherSADQCOM
    o += textureBlockMatchGatherSSDQCOM(sampler2D(target, window), at, blocks[1], at, at); //> OpImageBlockMatchGatherSSDQCOM
    o += textureGather4x1QCOM(plane, o.xy, 2) + textureGather4x1OffsetQCOM(plane, o.xy, ivec2(1)); //> OpImageGatherQCOM * %int_0 %int_0 ConstOffset
    o += textureGatherDQCOM(plane, o.xy, 2) + textureGatherDOffsetQCOM(plane, o.xy, ivec2(1)); //> OpImageGatherQCOM * %int_0 %int_1 ConstOffset
    o += textureGatherH2QCOM(plane, o.xy, 2) + textureGatherH2OffsetQCOM(plane, o.xy, ivec2(1)); //> OpImageGatherQCOM * %int_0 %int_2 ConstOffset
    o += textureGatherV2QCOM(plane, o.xy, 2) + textureGatherV2OffsetQCOM(plane, o.xy, ivec2(1)); //> OpImageGatherQCOM * %int_0 %int_3 ConstOffset
    [[multiple_wait_queuesQCOM]] while (o.x > 1) o /= 2;        //> MultipleWaitQueuesQCOM 0
    [[multiple_wait_queuesQCOM(2)]] while (o.y > 1) o /= 2;     //> MultipleWaitQueuesQCOM 2
    [[multiple_wait_queuesQCOM(0)]] while (o.z > 1) o /= 2;     //! cannot be 0
    take(near);                                                 //! passing a tile attachment
    texture(weights, o.xyz);                                    //! can have no other use
}
