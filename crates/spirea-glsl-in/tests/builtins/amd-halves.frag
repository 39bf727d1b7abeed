#version 460
#extension GL_AMD_gpu_shader_half_float : require
#extension GL_AMD_gpu_shader_half_float_fetch : require
#extension GL_AMD_shader_fragment_mask : require
#extension GL_ARB_sparse_texture2 : require
uniform f16sampler2D picture;                                   //> OpTypeImage %float 2D 0 0 0 1 Unknown
uniform f16texture3D volume;
uniform sampler linear;
uniform f16sampler2DMS samples;
uniform f16sampler1DShadow line;
uniform f16sampler2DShadow plane;
uniform f16samplerCubeShadow cube;
uniform f16samplerCubeArrayShadow cubes;
layout(rgba16f) uniform f16image2D target;                      //> OpTypeImage %float 2D 0 0 0 2 Rgba16f
layout(r32f) uniform f16image2D single;
layout(input_attachment_index = 0) uniform f16subpassInput below;
layout(r32i) uniform f16image2D integers;                       //! does not suit the image's type
in f16vec4 at;
out f16vec4 color;

void main() {
    color = texture(picture, at.xy, 0.5hf);                     //> OpImageSampleImplicitLod %v4float * Bias %float_0_5
    color += textureLod(f16sampler3D(volume, linear), vec3(at), 2); //> OpFConvert %v4half
    color += subpassLoad(below) + fragmentFetchAMD(samples, ivec2(0), 1); //> OpFragmentFetchAMD %v4float
    color.x = texture(plane, vec3(at));                         //> OpFConvert %half
    color.y = textureLod(plane, at.xy, 0.25, 3.0hf);            //> OpImageSampleDrefExplicitLod %float * %float_0_25 Lod %float_3
    color.z = texture(cube, at.xyz, 0.75, 4.0hf);               //> OpImageSampleDrefImplicitLod %float * %float_0_75 Bias %float_4
    color.w = textureProj(line, at.xyz, 0.125);                 //> OpImageSampleProjDrefImplicitLod %float * %float_0_125
    color.x += texture(cubes, at, 0.375);                       //> OpVectorShuffle %v2float * 0 2
    color += textureGather(plane, at.xy, 0.625);                //> OpImageDrefGather %v4float * %float_0_625
    f16vec4 texel = imageLoad(target, ivec2(1));                //> OpImageRead %v4float
    sparseTextureARB(picture, at.xy, texel);                    //> OpTypeStruct %int %v4float
    sparseImageLoadARB(target, ivec2(2), texel);
    imageStore(target, ivec2(3), texel);
    texture(plane, vec2(0), 0.25);                              //! no overload
    imageStore(target, ivec2(3), vec4(0));                      //! no overload
    imageAtomicExchange(single, ivec2(0), 1.0hf);               //! no overload
}
