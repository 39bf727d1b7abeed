#version 450
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_atomic_float : require
buffer Data { uint u; int i; float x; readonly uint fixed_count; };
layout(r32ui) devicecoherent uniform uimage2DMS counts;
layout(rgba8) readonly uniform imageCubeArray colors;
writeonly uniform image2D target;
uniform sampler2D map;
const int buffers = gl_StorageSemanticsBuffer;

void main() {
    uint own;
    atomicMin(i, 1);                                        //> OpAtomicSMin %int
    atomicAdd(x, 1);                                        //> OpCapability AtomicFloat32AddEXT
    atomicCompSwap(u, 7, 9);                                //> OpAtomicCompareExchange * %uint_9 %uint_7
    atomicStore(u, 1, gl_ScopeQueueFamily, buffers, gl_SemanticsRelease); //> OpAtomicStore * %uint_5 %uint_68
    imageAtomicMax(counts, ivec2(0), 3, 1);                 //> OpImageTexelPointer * %int_3
    u = imageLoad(counts, ivec2(0), 1).x;                   //> OpImageRead * Sample|MakeTexelVisible|NonPrivateTexel
    imageStore(target, imageSize(colors).xy, vec4(1));      //> OpCapability StorageImageWriteWithoutFormat
    x = texture(map, vec2(x)).x;                            //> OpImageSampleExplicitLod * Lod %float_0
    barrier();                                              //> OpControlBarrier %uint_2 %uint_2 %uint_264
    memoryBarrierImage();                                   //> OpMemoryBarrier %uint_5 %uint_2056
    atomicAdd(own, 1);                                      //! only on a member of a buffer
    atomicAdd(fixed_count, 1);                              //! `readonly`
    atomicMax(x, 1);                                        //! GL_EXT_shader_atomic_float2
    atomicLoad(u, gl_ScopeDevice, buffers, gl_SemanticsRelease); //! cannot release
    atomicLoad(u, i, 0, 0);                                 //! the scope * must be a constant
    memoryBarrier(gl_ScopeDevice, 0, gl_SemanticsAcquire);  //! needs a storage class
    controlBarrier(gl_ScopeDevice, gl_ScopeDevice, 0, 0);   //! waits only for a workgroup or a subgroup
    atomicLoad(u, gl_ScopeShaderCallEXT, 0, 0);             //! that the compute stage has
    imageLoad(target, ivec2(0));                            //! `writeonly`
    imageStore(colors, ivec3(0), vec4(0));                  //! `readonly`
    texture(map, vec2(0), 1);                               //! needs derivatives
}
