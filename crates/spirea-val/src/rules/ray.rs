//! Ray tracing, ray queries and hit objects.

use spirea_diagnostic::codes;
use spirea_spirv::analysis::Stages;
use spirea_spirv::grammar::{Capability, Op, RayFlags, StorageClass};

use crate::rules::prelude::*;
use crate::vocabulary::signature::Param::*;
use crate::vocabulary::signature::{Params, Signature, rule_from_signatures, takes};

codes! {
    /// An instruction that reorders invocations has a `Hint` but no `Bits`.
    ///
    /// `Bits` says how much of `Hint` counts, so the two are given together or not at all.
    REORDER_HINT = "reorder-hint";
}

/// The stages that can start a ray.
pub(super) const TRACING: Stages = Stages::RAY_GENERATION.or(Stages::CLOSEST_HIT).or(Stages::MISS);
const REORDERING: Stages = Stages::RAY_GENERATION;
const VEC3: Pattern = F32.vector(3);

const INTEGER: Params = &[Is(I32)];
const UNSIGNED: Params = &[Is(U32)];
const DISTANCE: Params = &[Is(F32)];
const TIME: Params = &[Is(F32)];
const SCENE: Params = &[Object(Op::TypeAccelerationStructureKHR)];
const FLAGS_AND_MASK: Params = &[Passes(ray_flags), Is(I32)];
/// The origin, the least distance, the direction and the greatest distance.
const RAY: Params = &[Is(VEC3), Is(F32), Is(VEC3), Is(F32)];
/// The offset, the stride and the index of the miss shader.
const BINDING_TABLE: Params = &[Is(I32); 3];
/// A hit object's trace takes the flags, the cull mask and the same three.
const HIT_TRACE: Params = &[Is(I32), Is(U32), Is(U32), Is(U32), Is(U32)];
/// The instance, the primitive, the geometry and the kind of hit.
const HIT: Params = &[Is(I32), Is(I32), Is(I32), Is(U32)];
const HINT: Params = &[Passes(hint), Is(I32)];
const INTERSECTION: Params = &[Passes(|it| it.is(I32)?.constant().done())];
const QUERY: Params = &[Passes(ray_query)];
const OBJECT: Params = &[Passes(hit_object)];
const PAYLOAD: Params = &[VariableIn(&[StorageClass::RayPayloadKHR, StorageClass::IncomingRayPayloadKHR])];
const OUTGOING_PAYLOAD: Params = &[VariableIn(&[StorageClass::RayPayloadKHR])];
const CALLABLE_DATA: Params = &[VariableIn(&[StorageClass::CallableDataKHR, StorageClass::IncomingCallableDataKHR])];
const ATTRIBUTES_NV: Params = &[VariableIn(&[StorageClass::HitObjectAttributeNV])];
const ATTRIBUTES_EXT: Params = &[VariableIn(&[StorageClass::HitObjectAttributeEXT])];

rule_from_signatures!(signature);

const fn signature(op: Op) -> Option<Signature> {
    use Op::*;
    Some(match op {
        TraceRayKHR => takes(&[SCENE, FLAGS_AND_MASK, BINDING_TABLE, RAY, PAYLOAD]).only_in(TRACING),
        ExecuteCallableKHR => takes(&[UNSIGNED, CALLABLE_DATA]).only_in(TRACING.or(Stages::CALLABLE)),
        ReportIntersectionKHR => takes(&[DISTANCE, UNSIGNED]).gives(Is(BOOL)).only_in(Stages::INTERSECTION),
        IgnoreIntersectionKHR | TerminateRayKHR => takes(&[]).only_in(Stages::ANY_HIT),
        RayQueryInitializeKHR => takes(&[QUERY, SCENE, FLAGS_AND_MASK, RAY]),
        RayQueryTerminateKHR | RayQueryConfirmIntersectionKHR => takes(&[QUERY]),
        RayQueryGenerateIntersectionKHR => takes(&[QUERY, DISTANCE]),
        ReorderThreadWithHintNV | ReorderThreadWithHintEXT => takes(&[HINT]).only_in(REORDERING),
        ReorderThreadWithHitObjectNV | ReorderThreadWithHitObjectEXT => takes(&[OBJECT, HINT]).only_in(REORDERING),
        HitObjectReorderExecuteShaderEXT => takes(&[OBJECT, PAYLOAD, HINT]).only_in(REORDERING),
        HitObjectTraceReorderExecuteEXT => takes(&[OBJECT, SCENE, HIT_TRACE, RAY, PAYLOAD, HINT]).only_in(REORDERING),
        HitObjectTraceMotionReorderExecuteEXT => {
            takes(&[OBJECT, SCENE, HIT_TRACE, RAY, TIME, PAYLOAD, HINT]).only_in(REORDERING)
        }
        _ => match (query_property(op), hit_object_property(op), hit_object_command(op)) {
            (Some(property), ..) => takes(&[QUERY, INTERSECTION]).gives(Is(property)),
            (_, Some(property), _) => takes(&[OBJECT]).gives(Is(property)).only_in(TRACING),
            (.., Some(operands)) => takes(operands).only_in(TRACING),
            _ => return None,
        },
    })
}

const fn query_property(op: Op) -> Option<Pattern> {
    use Op::*;
    Some(match op {
        RayQueryProceedKHR
        | RayQueryGetIntersectionFrontFaceKHR
        | RayQueryGetIntersectionCandidateAABBOpaqueKHR
        | RayQueryIsSphereHitNV
        | RayQueryIsLSSHitNV => BOOL,
        RayQueryGetRayFlagsKHR
        | RayQueryGetIntersectionTypeKHR
        | RayQueryGetIntersectionInstanceCustomIndexKHR
        | RayQueryGetIntersectionInstanceIdKHR
        | RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR
        | RayQueryGetIntersectionGeometryIndexKHR
        | RayQueryGetIntersectionPrimitiveIndexKHR
        | RayQueryGetIntersectionClusterIdNV => I32,
        RayQueryGetRayTMinKHR
        | RayQueryGetIntersectionTKHR
        | RayQueryGetIntersectionSphereRadiusNV
        | RayQueryGetIntersectionLSSHitValueNV => F32,
        RayQueryGetWorldRayOriginKHR
        | RayQueryGetWorldRayDirectionKHR
        | RayQueryGetIntersectionObjectRayOriginKHR
        | RayQueryGetIntersectionObjectRayDirectionKHR
        | RayQueryGetIntersectionSpherePositionNV => VEC3,
        RayQueryGetIntersectionBarycentricsKHR => F32.vector(2),
        RayQueryGetIntersectionObjectToWorldKHR | RayQueryGetIntersectionWorldToObjectKHR => F32.matrix(4, 3),
        RayQueryGetIntersectionTriangleVertexPositionsKHR => VEC3.array_of(3),
        RayQueryGetIntersectionLSSPositionsNV => VEC3.array_of(2),
        RayQueryGetIntersectionLSSRadiiNV => FLOAT.array_of(2),
        _ => return None,
    })
}

#[rustfmt::skip]
const fn hit_object_property(op: Op) -> Option<Pattern> {
    use Op::*;
    Some(match op {
        HitObjectIsEmptyNV | HitObjectIsEmptyEXT
        | HitObjectIsHitNV | HitObjectIsHitEXT
        | HitObjectIsMissNV | HitObjectIsMissEXT
        | HitObjectIsSphereHitNV | HitObjectIsLSSHitNV => BOOL,
        HitObjectGetHitKindNV | HitObjectGetHitKindEXT
        | HitObjectGetPrimitiveIndexNV | HitObjectGetPrimitiveIndexEXT
        | HitObjectGetGeometryIndexNV | HitObjectGetGeometryIndexEXT
        | HitObjectGetInstanceIdNV | HitObjectGetInstanceIdEXT
        | HitObjectGetInstanceCustomIndexNV | HitObjectGetInstanceCustomIndexEXT
        | HitObjectGetShaderBindingTableRecordIndexNV | HitObjectGetShaderBindingTableRecordIndexEXT
        | HitObjectGetClusterIdNV | HitObjectGetRayFlagsEXT => I32,
        HitObjectGetCurrentTimeNV | HitObjectGetCurrentTimeEXT
        | HitObjectGetRayTMinNV | HitObjectGetRayTMinEXT
        | HitObjectGetRayTMaxNV | HitObjectGetRayTMaxEXT
        | HitObjectGetSphereRadiusNV => F32,
        HitObjectGetWorldRayOriginNV | HitObjectGetWorldRayOriginEXT
        | HitObjectGetWorldRayDirectionNV | HitObjectGetWorldRayDirectionEXT
        | HitObjectGetObjectRayOriginNV | HitObjectGetObjectRayOriginEXT
        | HitObjectGetObjectRayDirectionNV | HitObjectGetObjectRayDirectionEXT
        | HitObjectGetSpherePositionNV => VEC3,
        HitObjectGetObjectToWorldNV | HitObjectGetObjectToWorldEXT
        | HitObjectGetWorldToObjectNV | HitObjectGetWorldToObjectEXT => F32.matrix(4, 3),
        HitObjectGetShaderRecordBufferHandleNV | HitObjectGetShaderRecordBufferHandleEXT => I32.vector(2),
        HitObjectGetIntersectionTriangleVertexPositionsEXT => VEC3.array_of(3),
        HitObjectGetLSSPositionsNV => VEC3.array_of(2),
        HitObjectGetLSSRadiiNV => FLOAT.array_of(2),
        _ => return None,
    })
}

const fn hit_object_command(op: Op) -> Option<&'static [Params]> {
    use Op::*;
    Some(match op {
        HitObjectRecordEmptyNV | HitObjectRecordEmptyEXT => &[OBJECT],
        HitObjectTraceRayNV | HitObjectTraceRayEXT => &[OBJECT, SCENE, HIT_TRACE, RAY, PAYLOAD],
        HitObjectTraceRayMotionNV | HitObjectTraceRayMotionEXT => &[OBJECT, SCENE, HIT_TRACE, RAY, TIME, PAYLOAD],
        HitObjectRecordHitNV => &[OBJECT, SCENE, HIT, UNSIGNED, UNSIGNED, RAY, ATTRIBUTES_NV],
        HitObjectRecordHitWithIndexNV => &[OBJECT, SCENE, HIT, UNSIGNED, RAY, ATTRIBUTES_NV],
        HitObjectRecordFromQueryEXT => &[OBJECT, QUERY, INTEGER, ATTRIBUTES_EXT, UNSIGNED],
        HitObjectRecordMissNV => &[OBJECT, UNSIGNED, RAY],
        HitObjectRecordMissEXT => &[OBJECT, INTEGER, UNSIGNED, RAY],
        HitObjectRecordMissMotionEXT => &[OBJECT, INTEGER, UNSIGNED, RAY, TIME],
        HitObjectExecuteShaderNV => &[OBJECT, OUTGOING_PAYLOAD],
        HitObjectExecuteShaderEXT => &[OBJECT, PAYLOAD],
        HitObjectGetAttributesNV => &[OBJECT, ATTRIBUTES_NV],
        HitObjectGetAttributesEXT => &[OBJECT, ATTRIBUTES_EXT],
        HitObjectSetShaderBindingTableRecordIndexEXT => &[OBJECT, INTEGER],
        _ => return None,
    })
}

fn ray_query(query: Subject<'_>) -> Result {
    query.pointer()?.pointee().declared_by(&[Op::TypeRayQueryKHR])?;
    if query.inst.op() == Op::HitObjectRecordFromQueryEXT {
        return Ok(());
    }
    query.result_of(&[Op::Variable, Op::FunctionParameter, Op::AccessChain, Op::InBoundsAccessChain]).done()
}

/// Each of the two extensions has its own type of hit object.
fn hit_object(object: Subject<'_>) -> Result {
    let ty = if object.inst.name().ends_with("NV") { Op::TypeHitObjectNV } else { Op::TypeHitObjectEXT };
    object.pointer()?.pointee().declared_by(&[ty]).done()
}

fn ray_flags(flags: Subject<'_>) -> Result {
    let cx = flags.is(I32)?.inst.cx;
    let known = RayFlags::from_bits_retain(cx.constant_u32(flags.value()).unwrap_or(0));
    if !known.contains(RayFlags::ForceOpacityMicromap2StateKHR) {
        return Ok(());
    }
    needs(cx, flags, "the ray flag `ForceOpacityMicromap2StateKHR`", &[Capability::RayTracingOpacityMicromapKHR])
}

fn hint(hint: Subject<'_>) -> Result {
    let inst = hint.inst;
    ensure!(
        inst.args().len() == inst.op().info().operands().len(),
        hint,
        REORDER_HINT,
        "{hint} has no `Bits` after it"
    );
    hint.is(I32).done()
}
