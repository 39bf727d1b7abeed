// options: --shader-model 6.5
// has: has no flags for opacity micromaps
// has: cannot read both the sample mask and whether the pixel is fully covered
#version 460
#extension GL_EXT_ray_query : require
#extension GL_NV_conservative_raster_underestimation : require
layout(binding = 0) uniform accelerationStructureEXT scene;
layout(location = 0) out vec4 color;
void main() {
    rayQueryEXT query;
    rayQueryInitializeEXT(query, scene, 1024u, 0xffu, vec3(0.0), 0.0, vec3(1.0), 1.0);
    color.x = float(gl_SampleMaskIn[0]);
    color.y = float(gl_FragFullyCoveredNV);
}

//> error[unsupported-operation]: a ray query in HLSL has no flags for opacity micromaps (in `OpRayQueryInitializeKHR`)
//>   --> refused.frag:11:5
//>    |
//> 11 |     rayQueryInitializeEXT(query, scene, 1024u, 0xffu, vec3(0.0), 0.0, vec3(1.0), 1.0);
//>    |     ^^^^^^^^^^^^^^^^^^^^^
//>    |
//>    = help: leave the flag out
//>
//> error[unsupported-interface]: HLSL cannot read both the sample mask and whether the pixel is fully covered (in `OpLoad`)
//>   --> refused.frag:13:5
//>    |
//> 13 |     color.y = float(gl_FragFullyCoveredNV);
//>    |     ^^^^^
//>    |
//>    = help: read only one of them
