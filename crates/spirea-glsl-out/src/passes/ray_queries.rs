//! Ray queries.

use spirea_ir::{Hit, Module, RayQuery, Type, Value};

pub(super) fn lower_ray_query(m: &mut Module, op: RayQuery, value: Value) -> Value {
    let mut operands = m.arg_list(value);
    let mut ty = m.ty(value);
    let name = match op {
        RayQuery::Initialize => "rayQueryInitializeEXT",
        RayQuery::Proceed => "rayQueryProceedEXT",
        RayQuery::Terminate => "rayQueryTerminateEXT",
        RayQuery::Confirm => "rayQueryConfirmIntersectionEXT",
        RayQuery::Generate => "rayQueryGenerateIntersectionEXT",
        RayQuery::MinDistance => "rayQueryGetRayTMinEXT",
        RayQuery::Flags => "rayQueryGetRayFlagsEXT",
        RayQuery::Origin => "rayQueryGetWorldRayOriginEXT",
        RayQuery::Direction => "rayQueryGetWorldRayDirectionEXT",
        RayQuery::IsOpaqueBox => "rayQueryGetIntersectionCandidateAABBOpaqueEXT",
        RayQuery::Candidate(hit) | RayQuery::Committed(hit) => {
            operands.push(m.bool(op == RayQuery::Committed(hit)));
            if matches!(hit, Hit::InstanceCustomIndex | Hit::InstanceIndex | Hit::GeometryIndex | Hit::PrimitiveIndex) {
                ty = Type::I32;
            }
            property(hit)
        }
    };
    let result = m.call_intrinsic(name, m.effects(value), ty, &operands);
    m.bitcast(result, m.ty(value))
}

fn property(hit: Hit) -> &'static str {
    match hit {
        Hit::Kind => "rayQueryGetIntersectionTypeEXT",
        Hit::Distance => "rayQueryGetIntersectionTEXT",
        Hit::InstanceCustomIndex => "rayQueryGetIntersectionInstanceCustomIndexEXT",
        Hit::InstanceIndex => "rayQueryGetIntersectionInstanceIdEXT",
        Hit::RecordOffset => "rayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetEXT",
        Hit::GeometryIndex => "rayQueryGetIntersectionGeometryIndexEXT",
        Hit::PrimitiveIndex => "rayQueryGetIntersectionPrimitiveIndexEXT",
        Hit::Barycentrics => "rayQueryGetIntersectionBarycentricsEXT",
        Hit::IsFrontFace => "rayQueryGetIntersectionFrontFaceEXT",
        Hit::ObjectOrigin => "rayQueryGetIntersectionObjectRayOriginEXT",
        Hit::ObjectDirection => "rayQueryGetIntersectionObjectRayDirectionEXT",
        Hit::ObjectToWorld => "rayQueryGetIntersectionObjectToWorldEXT",
        Hit::WorldToObject => "rayQueryGetIntersectionWorldToObjectEXT",
    }
}
