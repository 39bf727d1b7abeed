// has: MSL has atomics only of 32 bits
// has: MSL has no writes to multisampled textures
// has: does not tell the flags of its ray
// has: MSL 3.0 has no atomics on an array of images
// has: --allow device-barrier
#version 460
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_ray_query : require
layout(local_size_x = 1) in;
layout(binding = 0) coherent buffer Data { uint64_t wide; uint flags; };
layout(binding = 1, rgba8) uniform image2DMS samples;
layout(binding = 2, r32ui) uniform uimage2D counters[2];
void main() {
    atomicAdd(wide, 1ul);
    imageStore(samples, ivec2(0), 0, vec4(1.0));
    imageAtomicAdd(counters[flags], ivec2(0), 1u);
    rayQueryEXT query;
    flags = rayQueryGetRayFlagsEXT(query);
    memoryBarrierBuffer();
}

//> error[unsupported-operation]: a ray query in MSL does not tell the flags of its ray (in `OpRayQueryGetRayFlagsKHR`)
//>   --> refused.comp:19:5
//>    |
//> 19 |     flags = rayQueryGetRayFlagsEXT(query);
//>    |     ^^^^^
//>    |
//>    = help: keep the flags in a variable
//>
//> error[device-barrier]: MSL orders coherent memory only within a workgroup (in `OpMemoryBarrier`)
//>   --> refused.comp:20:5
//>    |
//> 20 |     memoryBarrierBuffer();
//>    |     ^^^^^^^^^^^^^^^^^^^
//>    |
//>    = help: `--allow device-barrier` goes on without it; `spirea explain device-barrier` says how
//>
//> error[unsupported-texture]: MSL 3.0 has no atomics on an array of images (in `OpAtomicIAdd`)
//>   --> refused.comp:17:5
//>    |
//> 17 |     imageAtomicAdd(counters[flags], ivec2(0), 1u);
//>    |     ^^^^^^^^^^^^^^
//>    |
//>    = help: `--msl-version 3.1` has them
//>
//> error[unsupported-texture]: MSL has no writes to multisampled textures (in `OpImageWrite`)
//>   --> refused.comp:16:5
//>    |
//> 16 |     imageStore(samples, ivec2(0), 0, vec4(1.0));
//>    |     ^^^^^^^^^^
//>    |
//>    = help: draw to the texture
//>
//> error[unsupported-operation]: MSL has atomics only of 32 bits, in buffers, images and threadgroups (in `OpAtomicIAdd`)
//>   --> refused.comp:15:5
//>    |
//> 15 |     atomicAdd(wide, 1ul);
//>    |     ^^^^^^^^^
//>    |
//>    = help: use a 32-bit scalar in a storage buffer or a workgroup variable
