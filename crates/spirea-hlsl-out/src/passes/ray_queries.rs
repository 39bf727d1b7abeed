//! Turns ray queries into calls of the methods of `RayQuery`.

use spirea_back::refusal::UNSUPPORTED_OPERATION;
use spirea_ir::{Edit, Hit, Module, Op, RayQuery, Result, Value};

use crate::context::Context;
use crate::model::ShaderModel;

/// The flags below it have the same bits in both languages.
const FIRST_UNKNOWN_FLAG: u32 = 1 << 10;

pub(super) fn lower_ray_queries(m: &mut Module, cx: &mut Context) -> Result {
    m.try_rewrite_all(|m, value| {
        let Op::RayQuery(op) = m.op(value) else { return Ok(Edit::Keep) };
        cx.require(m, ShaderModel::six(5), "ray queries")?;
        cx.features.insert("RAYTRACING_TIER_1_1");
        if op == RayQuery::Initialize && m.constant_index(m.under_lets(m.arg(value, 2))) >= Some(FIRST_UNKNOWN_FLAG) {
            let error = m.refuse(UNSUPPORTED_OPERATION, "a ray query in HLSL has no flags for opacity micromaps");
            return Err(error.help("leave the flag out"));
        }
        Ok(Edit::Replace(lower(m, op, value)))
    })
}

fn lower(m: &mut Module, op: RayQuery, value: Value) -> Value {
    let (ty, effects, operands) = (m.ty(value), m.effects(value), m.arg_list(value));
    let name = match op {
        RayQuery::Initialize => "$0.TraceRayInline($1, $2, $3, ray_desc($4, $5, $6, $7))",
        RayQuery::Proceed => ".Proceed",
        RayQuery::Terminate => ".Abort",
        RayQuery::Confirm => ".CommitNonOpaqueTriangleHit",
        RayQuery::Generate => ".CommitProceduralPrimitiveHit",
        RayQuery::MinDistance => ".RayTMin",
        RayQuery::Flags => ".RayFlags",
        RayQuery::Origin => ".WorldRayOrigin",
        RayQuery::Direction => ".WorldRayDirection",
        RayQuery::IsOpaqueBox => {
            let is_transparent = m.call_intrinsic(".CandidateProceduralPrimitiveNonOpaque", effects, ty, &operands);
            return m.not(is_transparent);
        }
        RayQuery::Candidate(hit) => methods(hit)[0],
        RayQuery::Committed(hit) => methods(hit)[1],
    };
    m.call_intrinsic(name, effects, ty, &operands)
}

/// For a candidate, and for what is committed. The kinds have the same numbers as in SPIR-V.
fn methods(hit: Hit) -> [&'static str; 2] {
    match hit {
        Hit::Kind => [".CandidateType", ".CommittedStatus"],
        Hit::Distance => [".CandidateTriangleRayT", ".CommittedRayT"],
        Hit::InstanceCustomIndex => [".CandidateInstanceID", ".CommittedInstanceID"],
        Hit::InstanceIndex => [".CandidateInstanceIndex", ".CommittedInstanceIndex"],
        Hit::RecordOffset => {
            [".CandidateInstanceContributionToHitGroupIndex", ".CommittedInstanceContributionToHitGroupIndex"]
        }
        Hit::GeometryIndex => [".CandidateGeometryIndex", ".CommittedGeometryIndex"],
        Hit::PrimitiveIndex => [".CandidatePrimitiveIndex", ".CommittedPrimitiveIndex"],
        Hit::Barycentrics => [".CandidateTriangleBarycentrics", ".CommittedTriangleBarycentrics"],
        Hit::IsFrontFace => [".CandidateTriangleFrontFace", ".CommittedTriangleFrontFace"],
        Hit::ObjectOrigin => [".CandidateObjectRayOrigin", ".CommittedObjectRayOrigin"],
        Hit::ObjectDirection => [".CandidateObjectRayDirection", ".CommittedObjectRayDirection"],
        Hit::ObjectToWorld => [".CandidateObjectToWorld4x3", ".CommittedObjectToWorld4x3"],
        Hit::WorldToObject => [".CandidateWorldToObject4x3", ".CommittedWorldToObject4x3"],
    }
}
