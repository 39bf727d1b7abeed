#version 460
#extension GL_EXT_ray_tracing : require
#extension GL_EXT_ray_query : require
#extension GL_NV_shader_invocation_reorder : require
#extension GL_NV_ray_tracing_motion_blur : require
#extension GL_NV_linear_swept_spheres : require
#extension GL_NV_cluster_acceleration_structure : require
#extension GL_NV_displacement_micromap : require
uniform accelerationStructureEXT scene;
layout(location = 0) rayPayloadInEXT float incoming;
layout(location = 1) rayPayloadEXT vec3 p;
layout(location = 2) hitObjectAttributeNV vec2 uv;              //> OpVariable * HitObjectAttributeNV

void main() {
    hitObjectNV hit;
    rayQueryEXT query;
    vec3 ends[2];
    float radii[2];
    hitObjectRecordEmptyNV(hit);                                //> OpHitObjectRecordEmptyNV
    hitObjectTraceRayNV(hit, scene, 0, 255, 0, 0, 0, p, 0, p, 1, 1); //> OpHitObjectTraceRayNV * %float_1 %p
    hitObjectTraceRayMotionNV(hit, scene, 0, 255, 0, 0, 0, p, 0, p, 1, gl_CurrentRayTimeNV, 1); //> BuiltIn CurrentRayTimeNV
    hitObjectRecordHitNV(hit, scene, 1, 2, 3, 4, 5, 6, p, 0, p, 1, 2); //> OpHitObjectRecordHitNV * %int_3 %uint_4 %uint_5 %uint_6 * %uv
    hitObjectRecordHitMotionNV(hit, scene, 1, 2, 3, 4, 5, 6, p, 0, p, 1, 3, 2); //> OpHitObjectRecordHitMotionNV * %float_3 %uv
    hitObjectRecordHitWithIndexNV(hit, scene, 1, 2, 3, 4, 5, p, 0, p, 1, 2); //> OpHitObjectRecordHitWithIndexNV
    hitObjectRecordHitWithIndexMotionNV(hit, scene, 1, 2, 3, 4, 5, p, 0, p, 1, 3, 2); //> OpHitObjectRecordHitWithIndexMotionNV
    hitObjectRecordMissNV(hit, 3, p, 0, p, 1);                  //> OpHitObjectRecordMissNV
    hitObjectRecordMissMotionNV(hit, 3, p, 0, p, 1, 2);         //> OpHitObjectRecordMissMotionNV
    hitObjectGetAttributesNV(hit, 2);                           //> OpHitObjectGetAttributesNV %hit %uv
    hitObjectExecuteShaderNV(hit, 1);                           //> OpHitObjectExecuteShaderNV %hit %p
    hitObjectIsEmptyNV(hit);                                    //> OpHitObjectIsEmptyNV
    hitObjectIsMissNV(hit);                                     //> OpHitObjectIsMissNV
    hitObjectIsHitNV(hit);                                      //> OpHitObjectIsHitNV
    hitObjectGetRayTMinNV(hit);                                 //> OpHitObjectGetRayTMinNV
    hitObjectGetRayTMaxNV(hit);                                 //> OpHitObjectGetRayTMaxNV
    hitObjectGetCurrentTimeNV(hit);                             //> OpHitObjectGetCurrentTimeNV
    hitObjectGetObjectRayOriginNV(hit);                         //> OpHitObjectGetObjectRayOriginNV
    hitObjectGetObjectRayDirectionNV(hit);                      //> OpHitObjectGetObjectRayDirectionNV
    hitObjectGetWorldRayOriginNV(hit);                          //> OpHitObjectGetWorldRayOriginNV
    hitObjectGetWorldRayDirectionNV(hit);                       //> OpHitObjectGetWorldRayDirectionNV
    hitObjectGetObjectToWorldNV(hit);                           //> OpHitObjectGetObjectToWorldNV
    hitObjectGetWorldToObjectNV(hit);                           //> OpHitObjectGetWorldToObjectNV
    hitObjectGetInstanceCustomIndexNV(hit);                     //> OpHitObjectGetInstanceCustomIndexNV
    hitObjectGetInstanceIdNV(hit);                              //> OpHitObjectGetInstanceIdNV
    hitObjectGetGeometryIndexNV(hit);                           //> OpHitObjectGetGeometryIndexNV
    hitObjectGetPrimitiveIndexNV(hit);                          //> OpHitObjectGetPrimitiveIndexNV
    hitObjectGetHitKindNV(hit);                                 //> OpHitObjectGetHitKindNV
    hitObjectGetShaderBindingTableRecordIndexNV(hit);           //> OpHitObjectGetShaderBindingTableRecordIndexNV
    hitObjectGetShaderRecordBufferHandleNV(hit);                //> OpHitObjectGetShaderRecordBufferHandleNV
    hitObjectGetClusterIdNV(hit);                               //> OpHitObjectGetClusterIdNV
    hitObjectIsSphereHitNV(hit);                                //> OpHitObjectIsSphereHitNV
    hitObjectIsLSSHitNV(hit);                                   //> OpHitObjectIsLSSHitNV
    hitObjectGetSpherePositionNV(hit);                          //> OpHitObjectGetSpherePositionNV
    hitObjectGetSphereRadiusNV(hit);                            //> OpHitObjectGetSphereRadiusNV
    hitObjectGetLSSPositionsNV(hit, ends);                      //> OpHitObjectGetLSSPositionsNV
    hitObjectGetLSSRadiiNV(hit, radii);                         //> OpHitObjectGetLSSRadiiNV
    rayQueryGetIntersectionClusterIdNV(query, true);            //> OpRayQueryGetIntersectionClusterIdNV
    rayQueryIsSphereHitNV(query, true);                         //> OpRayQueryIsSphereHitNV
    rayQueryIsLSSHitNV(query, true);                            //> OpRayQueryIsLSSHitNV
    rayQueryGetIntersectionSpherePositionNV(query, true);       //> OpRayQueryGetIntersectionSpherePositionNV
    rayQueryGetIntersectionSphereRadiusNV(query, true);         //> OpRayQueryGetIntersectionSphereRadiusNV
    rayQueryGetIntersectionLSSHitValueNV(query, true);          //> OpRayQueryGetIntersectionLSSHitValueNV
    rayQueryGetIntersectionLSSPositionsNV(query, true, ends);   //> OpRayQueryGetIntersectionLSSPositionsNV
    rayQueryGetIntersectionLSSRadiiNV(query, true, radii);      //> OpRayQueryGetIntersectionLSSRadiiNV
    p = gl_HitIsSphereNV ? gl_HitSpherePositionNV * gl_HitSphereRadiusNV : p; //> BuiltIn HitSphereRadiusNV
    p = gl_HitIsLSSNV ? gl_HitLSSPositionsNV[1] * gl_HitLSSRadiiNV[1] : p; //> BuiltIn HitLSSRadiiNV
    p = gl_HitMicroTriangleVertexPositionsNV[2] * gl_HitMicroTriangleVertexBarycentricsNV[2].x; //> OpCapability RayTracingDisplacementMicromapNV
    p.x = gl_HitKindFrontFacingMicroTriangleNV + gl_HitKindBackFacingMicroTriangleNV;
    p.y = gl_ClusterIDNV - gl_ClusterIDNoneNV;                  //> BuiltIn ClusterIDNV
    hitObjectGetLSSRadiiNV(hit, ends);                          //! no overload
    hitObjectExecuteShaderNV(hit, 0);                           //! not the incoming one
    reorderThreadNV(hit);                                       //! does not exist in the closest stage
}
