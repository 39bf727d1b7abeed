// The module declares the capability and the extension of opacity micromaps.
#version 460
#extension GL_EXT_ray_query : require
#extension GL_EXT_opacity_micromap : require
layout(binding = 0) uniform accelerationStructureEXT scene;
void cast_ray(uint flags) {
    rayQueryEXT q;
    rayQueryInitializeEXT(q, scene, flags, 255, vec3(0), 0.0, vec3(0, 0, 1), 9.0);
}
void main() { cast_ray(gl_RayFlagsForceOpacityMicromap2StateEXT); }
