//! Ray tracing and ray queries.

use spirea_spirv::grammar::Op::{self, *};

use crate::availability::{Availability, Stages, with};
use crate::builtins::lowering::Lowering::{Around, Core};
use crate::builtins::lowering::Recipe;
use crate::builtins::overload::{Form, Overload, Row, Rule, custom, fixed};
use crate::builtins::shorthand::{BOOL, FLOAT, INT, MAT4X3, UINT, VEC2, VEC3, VOID};
use crate::extensions::Extension::*;
use crate::options::Stage;
use crate::types::Type;

const TRACING: Availability = with(&[EXT_ray_tracing]);
const QUERIES: Availability = with(&[EXT_ray_query]);
const TRACERS: Stages = Stages::of(&[Stage::RayGeneration, Stage::ClosestHit, Stage::Miss]);
const SCENE: Type = Type::AccelerationStructure;
pub(crate) const QUERY: Type = Type::RayQuery;

pub(super) const FUNCTIONS: &[Row] = &[
    (
        "traceRayEXT",
        &[invoking(&[SCENE, UINT, UINT, UINT, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT, INT], TraceRayKHR, TRACERS)],
    ),
    ("executeCallableEXT", &[invoking(&[UINT, INT], ExecuteCallableKHR, TRACERS.union(Stages::CALLABLE))]),
    (
        "reportIntersectionEXT",
        &[fixed(BOOL, &[FLOAT, UINT], Core(ReportIntersectionKHR)).available(TRACING.only_in(Stages::INTERSECTION))],
    ),
    (
        "rayQueryInitializeEXT",
        &[fixed(
            VOID,
            &[QUERY, SCENE, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT],
            Around(RayQueryInitializeKHR, Recipe::InitializeQuery),
        )
        .available(QUERIES)],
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
        &[custom(Form::Positions, Around(RayQueryGetIntersectionTriangleVertexPositionsKHR, Recipe::Intersection))
            .available(with(&[EXT_ray_tracing_position_fetch]))
            .checked(Rule::Intersection)],
    ),
];

/// A function that runs another shader. Its last argument is the location of the variable that the two share.
const fn invoking(parameters: &'static [Type], op: Op, stages: Stages) -> Overload {
    fixed(VOID, parameters, Around(op, Recipe::Invoke)).available(TRACING.only_in(stages)).checked(Rule::RayLocation)
}

const fn of_query(result: Type, op: Op) -> Overload {
    fixed(result, &[QUERY], Core(op)).available(QUERIES)
}

const fn of_intersection(result: Type, op: Op) -> Overload {
    fixed(result, &[QUERY, BOOL], Around(op, Recipe::Intersection)).available(QUERIES).checked(Rule::Intersection)
}
