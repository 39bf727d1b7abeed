#version 460
#extension GL_EXT_ray_query : require
layout(binding = 1) uniform accelerationStructureEXT scene;
layout(binding = 2) uniform Ray { vec3 direction; };
layout(binding = 3) buffer Unused { int unused; };
layout(constant_id = 4) const float reach = 8.0;

void main() {
    rayQueryEXT query;
    rayQueryInitializeEXT(query, scene, 0, 255, vec3(0), 0.0, direction, reach);
}
