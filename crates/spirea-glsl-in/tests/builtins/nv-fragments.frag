#version 460
#extension GL_NV_sample_mask_override_coverage : require
#extension GL_NV_shading_rate_image : require
#extension GL_NV_fragment_shader_barycentric : require
#extension GL_NV_conservative_raster_underestimation : require
#extension GL_NV_shader_texture_footprint : require
#extension GL_NV_mesh_shader : require
layout(override_coverage) out int gl_SampleMask[];              //> OpDecorate %gl_SampleMask OverrideCoverageNV
pervertexNV in float corners[];                                 //> OpExtension "SPV_NV_fragment_shader_barycentric"
perprimitiveNV in float area;                                   //> OpCapability MeshShadingNV
uniform sampler2D plane;
uniform sampler3D volume;
out vec4 o;

void main() {
    o.xy = gl_FragmentSizeNV * gl_InvocationsPerPixelNV;        //> OpExtension "SPV_NV_shading_rate"
    o.xyz += gl_FragFullyCoveredNV ? gl_BaryCoordNV * corners[2] : gl_BaryCoordNoPerspNV * area; //> BuiltIn FullyCoveredEXT
    gl_TextureFootprint2DNV square;
    gl_TextureFootprint3DNV cube;
    bool is_single = textureFootprintNV(plane, o.xy, 3, true, square, 0.5); //> OpImageSampleFootprintNV * %int_3 %true Bias %float_0_5
    textureFootprintClampNV(volume, o.xyz, 2, 3, false, cube);  //> %false MinLod %float_2
    textureFootprintLodNV(volume, o.xyz, 4, 3, false, cube);    //> %false Lod %float_4
    textureFootprintGradNV(plane, o.xy, o.zw, o.zw, 3, false, square); //> %false Grad %
    textureFootprintGradClampNV(plane, o.xy, o.zw, o.zw, 2, 3, false, square); //> Grad|MinLod
    gl_SampleMask[0] = int(square.mask.x + cube.anchor.z);
    textureFootprintNV(plane, o.xy, 3, true, cube);             //! no overload
    textureFootprintGradNV(volume, o.xyz, o.xyz, o.xyz, 3, true, cube); //! no overload
}
