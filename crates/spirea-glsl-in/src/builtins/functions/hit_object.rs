//! Hit objects, and the reordering of invocations.

use spirea_spirv::grammar::Op::{self, *};

use super::ray::{CLUSTERS, Holder, QUERY, SCENE, SPHERES, Shared, invoking};
use crate::availability::{Availability, Stages, with};
use crate::builtins::lowering::Lowering::{Around, Core};
use crate::builtins::lowering::Recipe;
use crate::builtins::overload::{Form, Overload, Row, custom, fixed};
use crate::builtins::shorthand::{BOOL, FLOAT, INT, MAT4X3, UINT, UVEC2, VEC3, VOID};
use crate::extensions::Extension::{EXT_shader_invocation_reorder, NV_shader_invocation_reorder};
use crate::qualifiers::Vendor::{self, Ext, Nv};
use crate::types::Type;

const EXT: Type = Type::HitObject(Ext);
const NV: Type = Type::HitObject(Nv);
const PAYLOAD: Option<Shared> = Some(Shared::Payload);
const EXT_ATTRIBUTES: Option<Shared> = Some(Shared::Attributes(Ext));
const NV_ATTRIBUTES: Option<Shared> = Some(Shared::Attributes(Nv));

pub(super) const FUNCTIONS: &[Row] = &[
    // `GL_EXT_shader_invocation_reorder`.
    (
        "reorderThreadEXT",
        &[
            reordering(Ext, &[UINT, UINT], ReorderThreadWithHintEXT),
            reordering(Ext, &[EXT], ReorderThreadWithHitObjectEXT),
            reordering(Ext, &[EXT, UINT, UINT], ReorderThreadWithHitObjectEXT),
        ],
    ),
    (
        "hitObjectTraceRayEXT",
        &[using(
            &[EXT, SCENE, UINT, UINT, UINT, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT, INT],
            HitObjectTraceRayEXT,
            PAYLOAD,
        )],
    ),
    (
        "hitObjectTraceRayMotionEXT",
        &[using(
            &[EXT, SCENE, UINT, UINT, UINT, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT, FLOAT, INT],
            HitObjectTraceRayMotionEXT,
            PAYLOAD,
        )],
    ),
    ("hitObjectExecuteShaderEXT", &[using(&[EXT, INT], HitObjectExecuteShaderEXT, PAYLOAD)]),
    ("hitObjectGetAttributesEXT", &[using(&[EXT, INT], HitObjectGetAttributesEXT, EXT_ATTRIBUTES)]),
    ("hitObjectRecordMissEXT", &[using(&[EXT, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT], HitObjectRecordMissEXT, None)]),
    (
        "hitObjectRecordMissMotionEXT",
        &[using(&[EXT, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT, FLOAT], HitObjectRecordMissMotionEXT, None)],
    ),
    (
        "hitObjectRecordFromQueryEXT",
        &[
            using(&[EXT, QUERY, UINT, INT], HitObjectRecordFromQueryEXT, EXT_ATTRIBUTES),
            using(&[EXT, QUERY, UINT, INT, UINT], HitObjectRecordFromQueryEXT, EXT_ATTRIBUTES),
        ],
    ),
    (
        "hitObjectReorderExecuteEXT",
        &[
            fused(&[EXT, INT], HitObjectReorderExecuteShaderEXT),
            fused(&[EXT, UINT, UINT, INT], HitObjectReorderExecuteShaderEXT),
        ],
    ),
    (
        "hitObjectTraceReorderExecuteEXT",
        &[
            fused(
                &[EXT, SCENE, UINT, UINT, UINT, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT, INT],
                HitObjectTraceReorderExecuteEXT,
            ),
            fused(
                &[EXT, SCENE, UINT, UINT, UINT, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT, UINT, UINT, INT],
                HitObjectTraceReorderExecuteEXT,
            ),
        ],
    ),
    (
        "hitObjectTraceMotionReorderExecuteEXT",
        &[
            fused(
                &[EXT, SCENE, UINT, UINT, UINT, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT, FLOAT, INT],
                HitObjectTraceMotionReorderExecuteEXT,
            ),
            fused(
                &[EXT, SCENE, UINT, UINT, UINT, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT, FLOAT, UINT, UINT, INT],
                HitObjectTraceMotionReorderExecuteEXT,
            ),
        ],
    ),
    (
        "hitObjectSetShaderBindingTableRecordIndexEXT",
        &[using(&[EXT, UINT], HitObjectSetShaderBindingTableRecordIndexEXT, None)],
    ),
    (
        "hitObjectGetIntersectionTriangleVertexPositionsEXT",
        &[array(Ext, 3, 3, HitObjectGetIntersectionTriangleVertexPositionsEXT)],
    ),
    ("hitObjectGetRayFlagsEXT", &[of(Ext, UINT, HitObjectGetRayFlagsEXT)]),
    ("hitObjectIsEmptyEXT", &[of(Ext, BOOL, HitObjectIsEmptyEXT)]),
    ("hitObjectIsMissEXT", &[of(Ext, BOOL, HitObjectIsMissEXT)]),
    ("hitObjectIsHitEXT", &[of(Ext, BOOL, HitObjectIsHitEXT)]),
    ("hitObjectGetRayTMinEXT", &[of(Ext, FLOAT, HitObjectGetRayTMinEXT)]),
    ("hitObjectGetRayTMaxEXT", &[of(Ext, FLOAT, HitObjectGetRayTMaxEXT)]),
    ("hitObjectGetCurrentTimeEXT", &[of(Ext, FLOAT, HitObjectGetCurrentTimeEXT)]),
    ("hitObjectGetObjectRayOriginEXT", &[of(Ext, VEC3, HitObjectGetObjectRayOriginEXT)]),
    ("hitObjectGetObjectRayDirectionEXT", &[of(Ext, VEC3, HitObjectGetObjectRayDirectionEXT)]),
    ("hitObjectGetWorldRayOriginEXT", &[of(Ext, VEC3, HitObjectGetWorldRayOriginEXT)]),
    ("hitObjectGetWorldRayDirectionEXT", &[of(Ext, VEC3, HitObjectGetWorldRayDirectionEXT)]),
    ("hitObjectGetObjectToWorldEXT", &[of(Ext, MAT4X3, HitObjectGetObjectToWorldEXT)]),
    ("hitObjectGetWorldToObjectEXT", &[of(Ext, MAT4X3, HitObjectGetWorldToObjectEXT)]),
    ("hitObjectGetInstanceCustomIndexEXT", &[of(Ext, INT, HitObjectGetInstanceCustomIndexEXT)]),
    ("hitObjectGetInstanceIdEXT", &[of(Ext, INT, HitObjectGetInstanceIdEXT)]),
    ("hitObjectGetGeometryIndexEXT", &[of(Ext, INT, HitObjectGetGeometryIndexEXT)]),
    ("hitObjectGetPrimitiveIndexEXT", &[of(Ext, INT, HitObjectGetPrimitiveIndexEXT)]),
    ("hitObjectGetHitKindEXT", &[of(Ext, UINT, HitObjectGetHitKindEXT)]),
    ("hitObjectGetShaderBindingTableRecordIndexEXT", &[of(Ext, UINT, HitObjectGetShaderBindingTableRecordIndexEXT)]),
    ("hitObjectGetShaderRecordBufferHandleEXT", &[of(Ext, UVEC2, HitObjectGetShaderRecordBufferHandleEXT)]),
    ("hitObjectRecordEmptyEXT", &[of(Ext, VOID, HitObjectRecordEmptyEXT)]),
    // `GL_NV_shader_invocation_reorder`.
    (
        "reorderThreadNV",
        &[
            reordering(Nv, &[UINT, UINT], ReorderThreadWithHintNV),
            reordering(Nv, &[NV], ReorderThreadWithHitObjectNV),
            reordering(Nv, &[NV, UINT, UINT], ReorderThreadWithHitObjectNV),
        ],
    ),
    (
        "hitObjectTraceRayNV",
        &[using(
            &[NV, SCENE, UINT, UINT, UINT, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT, INT],
            HitObjectTraceRayNV,
            PAYLOAD,
        )],
    ),
    (
        "hitObjectTraceRayMotionNV",
        &[using(
            &[NV, SCENE, UINT, UINT, UINT, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT, FLOAT, INT],
            HitObjectTraceRayMotionNV,
            PAYLOAD,
        )],
    ),
    ("hitObjectExecuteShaderNV", &[using(&[NV, INT], HitObjectExecuteShaderNV, PAYLOAD)]),
    ("hitObjectGetAttributesNV", &[using(&[NV, INT], HitObjectGetAttributesNV, NV_ATTRIBUTES)]),
    ("hitObjectRecordMissNV", &[using(&[NV, UINT, VEC3, FLOAT, VEC3, FLOAT], HitObjectRecordMissNV, None)]),
    (
        "hitObjectRecordMissMotionNV",
        &[using(&[NV, UINT, VEC3, FLOAT, VEC3, FLOAT, FLOAT], HitObjectRecordMissMotionNV, None)],
    ),
    (
        "hitObjectRecordHitNV",
        &[using(
            &[NV, SCENE, INT, INT, INT, UINT, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT, INT],
            HitObjectRecordHitNV,
            NV_ATTRIBUTES,
        )],
    ),
    (
        "hitObjectRecordHitMotionNV",
        &[using(
            &[NV, SCENE, INT, INT, INT, UINT, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT, FLOAT, INT],
            HitObjectRecordHitMotionNV,
            NV_ATTRIBUTES,
        )],
    ),
    (
        "hitObjectRecordHitWithIndexNV",
        &[using(
            &[NV, SCENE, INT, INT, INT, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT, INT],
            HitObjectRecordHitWithIndexNV,
            NV_ATTRIBUTES,
        )],
    ),
    (
        "hitObjectRecordHitWithIndexMotionNV",
        &[using(
            &[NV, SCENE, INT, INT, INT, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT, FLOAT, INT],
            HitObjectRecordHitWithIndexMotionNV,
            NV_ATTRIBUTES,
        )],
    ),
    ("hitObjectIsEmptyNV", &[of(Nv, BOOL, HitObjectIsEmptyNV)]),
    ("hitObjectIsMissNV", &[of(Nv, BOOL, HitObjectIsMissNV)]),
    ("hitObjectIsHitNV", &[of(Nv, BOOL, HitObjectIsHitNV)]),
    ("hitObjectGetRayTMinNV", &[of(Nv, FLOAT, HitObjectGetRayTMinNV)]),
    ("hitObjectGetRayTMaxNV", &[of(Nv, FLOAT, HitObjectGetRayTMaxNV)]),
    ("hitObjectGetCurrentTimeNV", &[of(Nv, FLOAT, HitObjectGetCurrentTimeNV)]),
    ("hitObjectGetObjectRayOriginNV", &[of(Nv, VEC3, HitObjectGetObjectRayOriginNV)]),
    ("hitObjectGetObjectRayDirectionNV", &[of(Nv, VEC3, HitObjectGetObjectRayDirectionNV)]),
    ("hitObjectGetWorldRayOriginNV", &[of(Nv, VEC3, HitObjectGetWorldRayOriginNV)]),
    ("hitObjectGetWorldRayDirectionNV", &[of(Nv, VEC3, HitObjectGetWorldRayDirectionNV)]),
    ("hitObjectGetObjectToWorldNV", &[of(Nv, MAT4X3, HitObjectGetObjectToWorldNV)]),
    ("hitObjectGetWorldToObjectNV", &[of(Nv, MAT4X3, HitObjectGetWorldToObjectNV)]),
    ("hitObjectGetInstanceCustomIndexNV", &[of(Nv, INT, HitObjectGetInstanceCustomIndexNV)]),
    ("hitObjectGetInstanceIdNV", &[of(Nv, INT, HitObjectGetInstanceIdNV)]),
    ("hitObjectGetGeometryIndexNV", &[of(Nv, INT, HitObjectGetGeometryIndexNV)]),
    ("hitObjectGetPrimitiveIndexNV", &[of(Nv, INT, HitObjectGetPrimitiveIndexNV)]),
    ("hitObjectGetHitKindNV", &[of(Nv, UINT, HitObjectGetHitKindNV)]),
    ("hitObjectGetShaderBindingTableRecordIndexNV", &[of(Nv, UINT, HitObjectGetShaderBindingTableRecordIndexNV)]),
    ("hitObjectGetShaderRecordBufferHandleNV", &[of(Nv, UVEC2, HitObjectGetShaderRecordBufferHandleNV)]),
    ("hitObjectRecordEmptyNV", &[of(Nv, VOID, HitObjectRecordEmptyNV)]),
    // What other extensions add to it.
    ("hitObjectGetClusterIdNV", &[of(Nv, INT, HitObjectGetClusterIdNV).available(CLUSTERS)]),
    ("hitObjectIsSphereHitNV", &[of(Nv, BOOL, HitObjectIsSphereHitNV).available(SPHERES)]),
    ("hitObjectIsLSSHitNV", &[of(Nv, BOOL, HitObjectIsLSSHitNV).available(SPHERES)]),
    ("hitObjectGetSpherePositionNV", &[of(Nv, VEC3, HitObjectGetSpherePositionNV).available(SPHERES)]),
    ("hitObjectGetSphereRadiusNV", &[of(Nv, FLOAT, HitObjectGetSphereRadiusNV).available(SPHERES)]),
    ("hitObjectGetLSSPositionsNV", &[array(Nv, 3, 2, HitObjectGetLSSPositionsNV).available(SPHERES)]),
    ("hitObjectGetLSSRadiiNV", &[array(Nv, 1, 2, HitObjectGetLSSRadiiNV).available(SPHERES)]),
];

const fn availability(vendor: Vendor) -> Availability {
    match vendor {
        Ext => with(&[EXT_shader_invocation_reorder]).only_in(Stages::TRACERS),
        Nv => with(&[NV_shader_invocation_reorder]).only_in(Stages::TRACERS),
    }
}

/// A function of a hit object alone.
const fn of(vendor: Vendor, result: Type, op: Op) -> Overload {
    fixed(result, if matches!(vendor, Nv) { &[NV] } else { &[EXT] }, Core(op)).available(availability(vendor))
}

const fn array(vendor: Vendor, components: u8, length: u8, op: Op) -> Overload {
    custom(Form::RayArray { of: Holder::HitObject(vendor), components, length }, Around(op, Recipe::IntoLast))
        .available(availability(vendor))
}

/// A function whose first parameter is a hit object.
const fn using(parameters: &'static [Type], op: Op, shared: Option<Shared>) -> Overload {
    invoking(parameters, op, shared, availability(if matches!(parameters[0], NV) { Nv } else { Ext }))
}

const fn reordering(vendor: Vendor, parameters: &'static [Type], op: Op) -> Overload {
    fixed(VOID, parameters, Core(op)).available(availability(vendor).only_in(Stages::RAY_GENERATION))
}

/// A function that reorders, and then runs the hit object's shader.
const fn fused(parameters: &'static [Type], op: Op) -> Overload {
    invoking(parameters, op, PAYLOAD, availability(Ext).only_in(Stages::RAY_GENERATION))
}
