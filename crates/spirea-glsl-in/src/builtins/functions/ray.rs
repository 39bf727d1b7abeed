//! Ray tracing and ray queries.

use spirea_spirv::Id;
use spirea_spirv::grammar::Op::{self, *};
use spirea_spirv::grammar::{Capability, ExecutionMode, Extension, RayFlags};

use crate::Stage;
use crate::availability::{Availability, Stages, with};
use crate::builtins::call::Call;
use crate::builtins::lowering::Lowering::{Around, Core};
use crate::builtins::lowering::{finish, operands, pointer};
use crate::builtins::overload::{Overload, Row, custom, fixed, input, output};
use crate::builtins::shorthand::*;
use crate::check::{Checker, Signature};
use crate::emit::Emitter;
use crate::extensions::Extension::*;
use crate::tree::{Constness, ExprId, Shader, Slot, Storage, VariableId};
use crate::types::{Size, Type};

const TRACING: Availability = with(&[EXT_ray_tracing]);
const QUERIES: Availability = with(&[EXT_ray_query]);
const TRACERS: Stages = Stages::of(&[Stage::RayGeneration, Stage::ClosestHit, Stage::Miss]);

const SCENE: Type = Type::AccelerationStructure;
const QUERY: Type = Type::RayQuery;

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
            Around(RayQueryInitializeKHR, initialize),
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
        &[custom(positions_signature, Around(RayQueryGetIntersectionTriangleVertexPositionsKHR, intersection))
            .available(with(&[EXT_ray_tracing_position_fetch]))
            .checked(check_intersection)],
    ),
];

/// A function that runs another shader. Its last argument is the location of the variable that the two share.
const fn invoking(parameters: &'static [Type], op: Op, stages: Stages) -> Overload {
    fixed(VOID, parameters, Around(op, invoke)).available(TRACING.only_in(stages)).checked(check_location)
}

const fn of_query(result: Type, op: Op) -> Overload {
    fixed(result, &[QUERY], Core(op)).available(QUERIES)
}

const fn of_intersection(result: Type, op: Op) -> Overload {
    fixed(result, &[QUERY, BOOL], Around(op, intersection)).available(QUERIES).checked(check_intersection)
}

fn positions_signature(cx: &Checker, overload: &'static Overload, arguments: &[Type]) -> Option<Signature> {
    let positions = *arguments.get(2)?;
    cx.shader.types.array(positions).filter(|it| it.element == VEC3 && it.size == Size::new(3))?;
    Some(overload.signature(VOID, [input(QUERY), input(BOOL), output(positions)]))
}

/// The payload or the callable data that the argument `location` names.
fn shared_variable(shader: &Shader, op: Op, location: ExprId) -> Option<VariableId> {
    let location = u32::try_from(shader.constant_int(location)?).ok()?;
    let kinds = match op {
        TraceRayKHR => [Storage::RayPayload, Storage::IncomingRayPayload],
        _ => [Storage::CallableData, Storage::IncomingCallableData],
    };
    let mut variables = shader.variables.iter();
    variables
        .position(|it| kinds.contains(&it.storage) && it.qualifiers.get(Slot::Location) == Some(location))
        .map(VariableId::new)
}

fn check_location(cx: &mut Checker, call: &Call) {
    let (Around(op, _), last) = (call.lowering, call.arguments.len() - 1) else { return };
    if let Some(location) = call.constant(cx, last, "location")
        && shared_variable(&cx.shader, op, call.arguments[last]).is_none()
    {
        let kind = if op == TraceRayKHR { "rayPayloadEXT" } else { "callableDataEXT" };
        call.reject_argument(cx, last, format_args!("finds no `{kind}` variable at location {location}"));
    }
}

fn check_intersection(cx: &mut Checker, call: &Call) {
    call.require_known(cx, 1, Constness::Constant, "argument `committed`");
}

/// Declares what the flags of a ray need.
///
/// Flags that are not constant may force opacity if the extension is enabled. For culling, a layout qualifier says so.
fn enable_flags(emitter: &mut Emitter, flags: ExprId) {
    let mut possible = RayFlags::empty();
    possible.set(RayFlags::ForceOpacityMicromap2StateKHR, emitter.extensions.contains(EXT_opacity_micromap));
    let flags = emitter.shader.constant_int(flags).map_or(possible, |bits| RayFlags::from_bits_retain(bits as u32));
    if flags.intersects(RayFlags::SkipTrianglesKHR | RayFlags::SkipAABBsKHR) {
        emitter.module.capability(Capability::RayTraversalPrimitiveCullingKHR);
    }
    if flags.contains(RayFlags::ForceOpacityMicromap2StateKHR) {
        emitter.module.capability(Capability::RayTracingOpacityMicromapKHR);
        // The capability is in two extensions, and only the later has the execution mode.
        if emitter.shader.id_modes.iter().all(|(mode, _)| *mode != ExecutionMode::OpacityMicromapIdKHR) {
            emitter.module.extension(Extension::SPV_EXT_opacity_micromap);
        }
    }
}

fn invoke(emitter: &mut Emitter, op: Op, arguments: &[ExprId], result: Type) -> Id {
    let Some((&location, arguments)) = arguments.split_last() else { return Id::NONE };
    if op == TraceRayKHR {
        enable_flags(emitter, arguments[1]);
    }
    let mut operands = operands(emitter, arguments);
    operands.extend(shared_variable(emitter.shader, op, location).map(|it| emitter.variable_pointer(it)));
    finish(emitter, op, result, &operands)
}

fn initialize(emitter: &mut Emitter, op: Op, arguments: &[ExprId], result: Type) -> Id {
    enable_flags(emitter, arguments[2]);
    let operands = operands(emitter, arguments);
    finish(emitter, op, result, &operands)
}

/// Reads a property of the candidate or of the committed intersection. An array is written to a third argument.
fn intersection(emitter: &mut Emitter, op: Op, arguments: &[ExprId], result: Type) -> Id {
    let is_committed = emitter.shader.constant(arguments[1]).is_some_and(|value| value[0].bool());
    let operands = [pointer(emitter, arguments[0]), emitter.int(is_committed.into())];
    let Some(&target) = arguments.get(2) else { return emitter.op(op, result, &operands) };
    let ty = emitter.shader[target].ty;
    let output = emitter.output(target);
    let value = emitter.op(op, ty, &operands);
    emitter.store_converted(&output, value, ty);
    Id::NONE
}
