//! Ray queries.

use spirea_spirv::Inst as SpvInst;
use spirea_spirv::grammar::Op as Spv;

use super::{Extras, Importer};
use crate::{Hit, Kind, Op, RayQuery, Result, Type, Value, Values};

/// What an instruction asks of the query as a whole.
fn action(op: Spv) -> Option<RayQuery> {
    Some(match op {
        Spv::RayQueryInitializeKHR => RayQuery::Initialize,
        Spv::RayQueryProceedKHR => RayQuery::Proceed,
        Spv::RayQueryTerminateKHR => RayQuery::Terminate,
        Spv::RayQueryConfirmIntersectionKHR => RayQuery::Confirm,
        Spv::RayQueryGenerateIntersectionKHR => RayQuery::Generate,
        Spv::RayQueryGetRayTMinKHR => RayQuery::MinDistance,
        Spv::RayQueryGetRayFlagsKHR => RayQuery::Flags,
        Spv::RayQueryGetWorldRayOriginKHR => RayQuery::Origin,
        Spv::RayQueryGetWorldRayDirectionKHR => RayQuery::Direction,
        Spv::RayQueryGetIntersectionCandidateAABBOpaqueKHR => RayQuery::IsOpaqueBox,
        _ => return None,
    })
}

/// What an instruction asks of one of the query's two intersections.
fn property(op: Spv) -> Option<Hit> {
    Some(match op {
        Spv::RayQueryGetIntersectionTypeKHR => Hit::Kind,
        Spv::RayQueryGetIntersectionTKHR => Hit::Distance,
        Spv::RayQueryGetIntersectionInstanceCustomIndexKHR => Hit::InstanceCustomIndex,
        Spv::RayQueryGetIntersectionInstanceIdKHR => Hit::InstanceIndex,
        Spv::RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR => Hit::RecordOffset,
        Spv::RayQueryGetIntersectionGeometryIndexKHR => Hit::GeometryIndex,
        Spv::RayQueryGetIntersectionPrimitiveIndexKHR => Hit::PrimitiveIndex,
        Spv::RayQueryGetIntersectionBarycentricsKHR => Hit::Barycentrics,
        Spv::RayQueryGetIntersectionFrontFaceKHR => Hit::IsFrontFace,
        Spv::RayQueryGetIntersectionObjectRayOriginKHR => Hit::ObjectOrigin,
        Spv::RayQueryGetIntersectionObjectRayDirectionKHR => Hit::ObjectDirection,
        Spv::RayQueryGetIntersectionObjectToWorldKHR => Hit::ObjectToWorld,
        Spv::RayQueryGetIntersectionWorldToObjectKHR => Hit::WorldToObject,
        _ => return None,
    })
}

impl Importer<'_> {
    /// `None` if `inst` is no part of a ray query, or the target has none.
    #[cold]
    pub(super) fn ray_query(&mut self, inst: SpvInst<'_>) -> Option<Result<Value>> {
        let is_committed = || self.spirv.constant_u32(inst.id(1)) != Some(0);
        let of_hit = |hit| if is_committed() { RayQuery::Committed(hit) } else { RayQuery::Candidate(hit) };
        let op = action(inst.op()).or_else(|| property(inst.op()).map(of_hit))?;
        self.admits(Extras::RAY_QUERIES).then(|| self.query(inst, op))
    }

    fn query(&mut self, inst: SpvInst<'_>, op: RayQuery) -> Result<Value> {
        let mut operands: Values = smallvec::smallvec![self.place(inst, 0)?];
        match op {
            RayQuery::Initialize => {
                operands.push(self.place(inst, 1)?);
                for operand in self.operands_from(inst, 2)? {
                    let is_integer = self.m.ty(operand).is_integer();
                    operands.push(if is_integer { self.m.with_kind(operand, Kind::Unsigned) } else { operand });
                }
            }
            RayQuery::Generate => operands.push(self.operand(inst, 1)?),
            _ => {}
        }
        if op.changes_query() && op != RayQuery::Proceed {
            self.m.statement(Op::RayQuery(op), &operands);
            return Ok(Value::NONE);
        }
        let ty = self.ty(inst.type_id())?;
        let value = self.m.emit(Op::RayQuery(op), if ty.is_integer() { Type::U32 } else { ty }, &operands);
        Ok(self.m.bitcast(value, ty))
    }
}
