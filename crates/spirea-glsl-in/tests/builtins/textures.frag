#version 450
#extension GL_ARB_sparse_texture2 : require
#extension GL_ARB_sparse_texture_clamp : require
uniform sampler2D flat_map;
uniform sampler2DShadow shadow;
uniform samplerCubeArrayShadow cubes;
uniform usampler2DMS samples;
uniform texture2D bare;
uniform sampler filtering;
uniform samplerBuffer texels;
uniform textureBuffer bare_texels;
uniform sampler2DRect rectangle; //! Vulkan has no rectangle
in vec4 p;
out vec4 c;

void main() {
    const ivec2 corners[] = {{0, 0}, {0, 1}, {1, 0}, {1, 1}};
    ivec2 at = ivec2(p);
    c = textureOffset(flat_map, p.xy, ivec2(1), 2);         //> OpImageSampleImplicitLod * Bias|ConstOffset %float_2
    c = textureProj(flat_map, p);                           //> OpVectorShuffle %v3float * 0 1 3
    c.x = textureProjGrad(shadow, p, p.xy, p.zw);           //> OpImageSampleProjDrefExplicitLod %float * Grad
    c.x = texture(cubes, p, 0.5);                           //> OpImageSampleDrefImplicitLod %float * %float_0_5
    c = texelFetch(samples, at, 3);                         //> OpImageFetch %v4uint * Sample %int_3
    c = textureGatherOffset(flat_map, p.xy, at, 2);         //> OpImageGather * %int_2 Offset
    c = textureGatherOffsets(shadow, p.xy, 0.5, corners);   //> OpImageDrefGather * ConstOffsets
    c = texture(sampler2D(bare, filtering), p.x > 0 ? sin(p.xy) : p.zw); //> OpSampledImage
    int code = sparseTextureClampARB(flat_map, p.xy, 4, c); //> OpImageSparseSampleImplicitLod * MinLod %float_4
    c.x = float(sparseTexelsResidentARB(code));             //> OpImageSparseTexelsResident
    c = texelFetch(texels, textureSize(samplerBuffer(bare_texels, filtering))); //> OpImageQuerySize %int
    c.xyz = textureSize(cubes, 0);                          //> OpImageQuerySizeLod %v3int
    c.x = textureSamples(samples);                          //> OpImageQuerySamples
    c.xy = textureQueryLod(flat_map, p.xy);                 //> OpImageQueryLod
    textureOffset(flat_map, p.xy, at);                      //! the offset * must be a constant
    textureOffset(flat_map, p.xy, ivec2(8));                //! from -8 to 7
    textureGather(flat_map, p.xy, 4);                       //! component 0, 1, 2 or 3
    textureLod(cubes, p, 0.5, 1);                           //! GL_EXT_texture_shadow_lod
    texelFetch(bare, at, 0);                                //! GL_EXT_samplerless_texture_functions
    texture(samples, p.xy);                                 //! no overload of `texture`
}
