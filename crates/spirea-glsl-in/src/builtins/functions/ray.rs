//! Ray tracing and ray queries.

use spirea_spirv::grammar::Op::{self, *};

use crate::availability::{Availability, Stages, with};
use crate::builtins::lowering::Lowering::{Around, Core};
use crate::builtins::lowering::Recipe;
use crate::builtins::overload::{Form, Overload, Row, Rule, custom, fixed};
use crate::builtins::shorthand::{BOOL, FLOAT, INT, IVEC2, MAT4X3, UINT, VEC2, VEC3, VOID};
use crate::extensions::Extension::*;
use crate::options::Stage;
use crate::qualifiers::{Storage, Vendor};
use crate::types::Type;

/// The variable that a function names by its location.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Shared {
    Payload,
    CallableData,
    Attributes(Vendor),
}

impl Shared {
    pub(crate) fn storage(self) -> Storage {
        match self {
            Self::Payload => Storage::RayPayload,
            Self::CallableData => Storage::CallableData,
            Self::Attributes(vendor) => Storage::HitObjectAttribute(vendor),
        }
    }

    /// Which of the `count` arguments of `op` is the location.
    pub(crate) fn argument(op: Op, count: usize) -> usize {
        if op == HitObjectRecordFromQueryEXT { 3 } else { count - 1 }
    }
}

/// What knows of an intersection.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Holder {
    Query,
    HitObject(Vendor),
}

const NV_TRACING: Availability = with(&[NV_ray_tracing]);
pub(super) const SPHERES: Availability = with(&[NV_linear_swept_spheres]);
pub(super) const CLUSTERS: Availability = with(&[NV_cluster_acceleration_structure]);
const TRACING: Availability = with(&[EXT_ray_tracing]);
const QUERIES: Availability = with(&[EXT_ray_query]);
pub(super) const SCENE: Type = Type::AccelerationStructure;
pub(crate) const QUERY: Type = Type::RayQuery;

const RAY: &[Type] = &[SCENE, UINT, UINT, UINT, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT, INT];
const MOVING_RAY: &[Type] = &[SCENE, UINT, UINT, UINT, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT, FLOAT, INT];
const CALLERS: Stages = Stages::TRACERS.union(Stages::CALLABLE);

pub(super) const FUNCTIONS: &[Row] = &[
    ("traceRayEXT", &[invoking(RAY, TraceRayKHR, Some(Shared::Payload), TRACING.only_in(Stages::TRACERS))]),
    (
        "executeCallableEXT",
        &[invoking(&[UINT, INT], ExecuteCallableKHR, Some(Shared::CallableData), TRACING.only_in(CALLERS))],
    ),
    (
        "reportIntersectionEXT",
        &[fixed(BOOL, &[FLOAT, UINT], Core(ReportIntersectionKHR)).available(TRACING.only_in(Stages::INTERSECTION))],
    ),
    (
        "rayQueryInitializeEXT",
        &[invoking(&[QUERY, SCENE, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT], RayQueryInitializeKHR, None, QUERIES)],
    ),
    (
        "rayQueryGenerateIntersectionEXT",
        &[fixed(VOID, &[QUERY, FLOAT], Core(RayQueryGenerateIntersectionKHR)).available(QUERIES)],
    ),
    ("rayQueryProceedEXT", &[of_query(BOOL, RayQueryProceedKHR)]),
    ("rayQueryTerminateEXT", &[of_query(VOID, RayQueryTerminateKHR)]),
    ("rayQueryConfirmIntersectionEXT", &[of_query(VOID, RayQueryConfirmIntersectionKHR)]),
    ("rayQueryGetRayTMinEXT", &[of_query(FLOAT, RayQueryGetRayTMinKHR)]),
    ("rayQueryGetRayFlagsEXT", &[of_query(UINT, RayQueryGetRayFlagsKHR)]),
    ("rayQueryGetWorldRayOriginEXT", &[of_query(VEC3, RayQueryGetWorldRayOriginKHR)]),
    ("rayQueryGetWorldRayDirectionEXT", &[of_query(VEC3, RayQueryGetWorldRayDirectionKHR)]),
    ("rayQueryGetIntersectionCandidateAABBOpaqueEXT", &[of_query(BOOL, RayQueryGetIntersectionCandidateAABBOpaqueKHR)]),
    ("rayQueryGetIntersectionTypeEXT", &[of_intersection(UINT, RayQueryGetIntersectionTypeKHR)]),
    ("rayQueryGetIntersectionTEXT", &[of_intersection(FLOAT, RayQueryGetIntersectionTKHR)]),
    (
        "rayQueryGetIntersectionInstanceCustomIndexEXT",
        &[of_intersection(INT, RayQueryGetIntersectionInstanceCustomIndexKHR)],
    ),
    ("rayQueryGetIntersectionInstanceIdEXT", &[of_intersection(INT, RayQueryGetIntersectionInstanceIdKHR)]),
    (
        "rayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetEXT",
        &[of_intersection(UINT, RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR)],
    ),
    ("rayQueryGetIntersectionGeometryIndexEXT", &[of_intersection(INT, RayQueryGetIntersectionGeometryIndexKHR)]),
    ("rayQueryGetIntersectionPrimitiveIndexEXT", &[of_intersection(INT, RayQueryGetIntersectionPrimitiveIndexKHR)]),
    ("rayQueryGetIntersectionBarycentricsEXT", &[of_intersection(VEC2, RayQueryGetIntersectionBarycentricsKHR)]),
    ("rayQueryGetIntersectionFrontFaceEXT", &[of_intersection(BOOL, RayQueryGetIntersectionFrontFaceKHR)]),
    (
        "rayQueryGetIntersectionObjectRayDirectionEXT",
        &[of_intersection(VEC3, RayQueryGetIntersectionObjectRayDirectionKHR)],
    ),
    ("rayQueryGetIntersectionObjectRayOriginEXT", &[of_intersection(VEC3, RayQueryGetIntersectionObjectRayOriginKHR)]),
    ("rayQueryGetIntersectionObjectToWorldEXT", &[of_intersection(MAT4X3, RayQueryGetIntersectionObjectToWorldKHR)]),
    ("rayQueryGetIntersectionWorldToObjectEXT", &[of_intersection(MAT4X3, RayQueryGetIntersectionWorldToObjectKHR)]),
    (
        "rayQueryGetIntersectionTriangleVertexPositionsEXT",
        &[array_of_intersection(3, 3, RayQueryGetIntersectionTriangleVertexPositionsKHR)
            .available(with(&[EXT_ray_tracing_position_fetch]))],
    ),
    ("traceNV", &[invoking(RAY, TraceNV, Some(Shared::Payload), NV_TRACING.only_in(Stages::TRACERS))]),
    (
        "executeCallableNV",
        &[invoking(&[UINT, INT], ExecuteCallableNV, Some(Shared::CallableData), NV_TRACING.only_in(CALLERS))],
    ),
    (
        "reportIntersectionNV",
        &[fixed(BOOL, &[FLOAT, UINT], Core(ReportIntersectionKHR)).available(NV_TRACING.only_in(Stages::INTERSECTION))],
    ),
    (
        "ignoreIntersectionNV",
        &[fixed(VOID, &[], Core(IgnoreIntersectionNV)).available(NV_TRACING.only_in(Stages::ANY_HIT))],
    ),
    ("terminateRayNV", &[fixed(VOID, &[], Core(TerminateRayNV)).available(NV_TRACING.only_in(Stages::ANY_HIT))]),
    (
        "traceRayMotionNV",
        &[invoking(
            MOVING_RAY,
            TraceRayMotionNV,
            Some(Shared::Payload),
            with(&[NV_ray_tracing_motion_blur]).only_in(Stages::TRACERS),
        )],
    ),
    (
        "rayQueryGetIntersectionClusterIdNV",
        &[of_intersection(INT, RayQueryGetIntersectionClusterIdNV).available(CLUSTERS)],
    ),
    ("rayQueryIsSphereHitNV", &[of_sphere(BOOL, RayQueryIsSphereHitNV)]),
    ("rayQueryIsLSSHitNV", &[of_sphere(BOOL, RayQueryIsLSSHitNV)]),
    ("rayQueryGetIntersectionSpherePositionNV", &[of_sphere(VEC3, RayQueryGetIntersectionSpherePositionNV)]),
    ("rayQueryGetIntersectionSphereRadiusNV", &[of_sphere(FLOAT, RayQueryGetIntersectionSphereRadiusNV)]),
    ("rayQueryGetIntersectionLSSHitValueNV", &[of_sphere(FLOAT, RayQueryGetIntersectionLSSHitValueNV)]),
    (
        "rayQueryGetIntersectionLSSPositionsNV",
        &[array_of_intersection(3, 2, RayQueryGetIntersectionLSSPositionsNV).available(SPHERES)],
    ),
    (
        "rayQueryGetIntersectionLSSRadiiNV",
        &[array_of_intersection(1, 2, RayQueryGetIntersectionLSSRadiiNV).available(SPHERES)],
    ),
    ("fetchMicroTriangleVertexPositionNV", &[of_micromap(VEC3, FetchMicroTriangleVertexPositionNV)]),
    ("fetchMicroTriangleVertexBarycentricNV", &[of_micromap(VEC2, FetchMicroTriangleVertexBarycentricNV)]),
];

/// A function that describes a ray or runs another shader.
pub(super) const fn invoking(
    parameters: &'static [Type],
    op: Op,
    shared: Option<Shared>,
    availability: Availability,
) -> Overload {
    fixed(VOID, parameters, Around(op, Recipe::Invoke(shared))).available(availability).checked(Rule::Invocation)
}

const fn of_query(result: Type, op: Op) -> Overload {
    fixed(result, &[QUERY], Core(op)).available(QUERIES)
}

const fn of_intersection(result: Type, op: Op) -> Overload {
    fixed(result, &[QUERY, BOOL], Around(op, Recipe::Intersection)).available(QUERIES).checked(Rule::Intersection)
}

const fn array_of_intersection(components: u8, length: u8, op: Op) -> Overload {
    custom(Form::RayArray { of: Holder::Query, components, length }, Around(op, Recipe::Intersection))
        .checked(Rule::Intersection)
}

const fn of_sphere(result: Type, op: Op) -> Overload {
    of_intersection(result, op).available(SPHERES)
}

const fn of_micromap(result: Type, op: Op) -> Overload {
    let stages = Stages::of(&[Stage::RayGeneration, Stage::Mesh, Stage::Compute]);
    fixed(result, &[SCENE, INT, INT, INT, IVEC2], Core(op)).available(with(&[NV_displacement_micromap]).only_in(stages))
}
