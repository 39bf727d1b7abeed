#version 460
#extension GL_EXT_ray_tracing : require
#extension GL_EXT_ray_query : require
#extension GL_KHR_shader_subgroup_basic : require
uniform accelerationStructureEXT scene;
layout(location = 2) rayPayloadEXT vec3 p;
layout(location = 0) callableDataEXT float data;

void main() {
    traceRayEXT(scene, 0, 255, 0, 0, 0, p, 0, p, gl_HitTEXT + gl_RayTmaxEXT, 2); //> OpTraceRayKHR * %p
    executeCallableEXT(gl_SubgroupSize, 0);                     //> OpDecorate %gl_SubgroupSize Volatile
    p = vec4(p, 1) * gl_ObjectToWorld3x4EXT + gl_ObjectToWorldEXT[3]; //> OpTranspose %mat3v4float
    rayQueryEXT query;
    rayQueryInitializeEXT(query, scene, gl_RayFlagsOpaqueEXT, 255, p, 0, p, 1); //> OpRayQueryInitializeKHR %query
    while (rayQueryProceedEXT(query)) {}
    data = rayQueryGetIntersectionTEXT(query, true);            //> OpRayQueryGetIntersectionTKHR * %int_1
    rayQueryGetIntersectionTEXT(query, data > 0);               //! must be a constant
    executeCallableEXT(0, 2);                                   //! no `callableDataEXT` variable at location 2
    reportIntersectionEXT(1, 0);                                //! does not exist in the closest stage
}
