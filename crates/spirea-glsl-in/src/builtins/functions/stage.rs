//! Functions of particular stages: derivatives, interpolation, interlocks, and the output of geometry and meshes.

use spirea_spirv::Id;
use spirea_spirv::grammar::{Capability, ExecutionMode, Extension, GlslOp, Op};

use super::barrier::require_top_of_main;
use crate::Stage;
use crate::availability::{ALWAYS, Availability, NEVER, Stages, since, with};
use crate::builtins::call::Call;
use crate::builtins::lowering::Lowering::{Around, AroundGlsl, Core};
use crate::builtins::lowering::{finish, pointer};
use crate::builtins::overload::Pattern::{Exactly, Generic, InPlace};
use crate::builtins::overload::{Overload, Pattern, Row, fixed, generic, uniform};
use crate::builtins::shorthand::*;
use crate::check::Checker;
use crate::codes;
use crate::emit::Emitter;
use crate::extensions::Extension::*;
use crate::source::Report;
use crate::tree::{Constness, ExprId, ExprKind, Shader, Storage, VariableId};
use crate::types::{Scalar, Type};

/// The stages that have derivatives, or can be given them by a layout.
pub(super) const DERIVATIVE_STAGES: Stages = Stages::FRAGMENT.union(Stages::WORKGROUP);

const CONTROLLED: Availability =
    since(450, NEVER).or(&[ARB_derivative_control, KHR_compute_shader_derivatives, NV_compute_shader_derivatives]);
const INTERPOLATION: Availability =
    since(400, 320).or(&[ARB_gpu_shader5, OES_shader_multisample_interpolation]).only_in(Stages::FRAGMENT);
const GEOMETRY: Availability = ALWAYS.only_in(Stages::GEOMETRY);
const STREAMS: Availability = since(400, NEVER).or(&[ARB_gpu_shader5]).only_in(Stages::GEOMETRY);
const MESHES: Availability = with(&[EXT_mesh_shader]);

pub(super) const FUNCTIONS: &[Row] = &[
    ("dFdx", &[derivative(Op::DPdx, ALWAYS)]),
    ("dFdy", &[derivative(Op::DPdy, ALWAYS)]),
    ("fwidth", &[derivative(Op::Fwidth, ALWAYS)]),
    ("dFdxFine", &[derivative(Op::DPdxFine, CONTROLLED)]),
    ("dFdyFine", &[derivative(Op::DPdyFine, CONTROLLED)]),
    ("fwidthFine", &[derivative(Op::FwidthFine, CONTROLLED)]),
    ("dFdxCoarse", &[derivative(Op::DPdxCoarse, CONTROLLED)]),
    ("dFdyCoarse", &[derivative(Op::DPdyCoarse, CONTROLLED)]),
    ("fwidthCoarse", &[derivative(Op::FwidthCoarse, CONTROLLED)]),
    ("interpolateAtCentroid", &[interpolation(FLOATS, GlslOp::InterpolateAtCentroid, &[InPlace])]),
    ("interpolateAtSample", &[interpolation(FLOATS, GlslOp::InterpolateAtSample, &[InPlace, Exactly(INT)])]),
    (
        "interpolateAtOffset",
        &[
            interpolation(FLOATS_TO_32, GlslOp::InterpolateAtOffset, &[InPlace, Exactly(VEC2)]),
            interpolation(
                &[Scalar::F64],
                GlslOp::InterpolateAtOffset,
                &[InPlace, Exactly(Type::vector(Scalar::F64, 2))],
            ),
        ],
    ),
    (
        "helperInvocationEXT",
        &[fixed(BOOL, &[], Core(Op::IsHelperInvocationEXT))
            .available(with(&[EXT_demote_to_helper_invocation]).only_in(Stages::FRAGMENT))],
    ),
    ("beginInvocationInterlockARB", &[interlock(Op::BeginInvocationInterlockEXT)]),
    ("endInvocationInterlockARB", &[interlock(Op::EndInvocationInterlockEXT)]),
    ("EmitVertex", &[fixed(VOID, &[], Around(Op::EmitVertex, to_first_stream)).available(GEOMETRY)]),
    ("EndPrimitive", &[fixed(VOID, &[], Around(Op::EndPrimitive, to_first_stream)).available(GEOMETRY)]),
    ("EmitStreamVertex", &[to_stream(Op::EmitStreamVertex)]),
    ("EndStreamPrimitive", &[to_stream(Op::EndStreamPrimitive)]),
    (
        "EmitMeshTasksEXT",
        &[fixed(VOID, &[UINT; 3], Around(Op::EmitMeshTasksEXT, launch_meshes)).available(MESHES.only_in(Stages::TASK))],
    ),
    (
        "SetMeshOutputsEXT",
        &[fixed(VOID, &[UINT; 2], Core(Op::SetMeshOutputsEXT)).available(MESHES.only_in(Stages::MESH))],
    ),
];

const fn derivative(op: Op, availability: Availability) -> Overload {
    uniform(FLOATS, 1, Around(op, differentiate))
        .available(availability.only_in(DERIVATIVE_STAGES))
        .checked(|cx, call| require_derivatives(cx, call, "in this stage"))
}

const fn interpolation(scalars: &'static [Scalar], op: GlslOp, parameters: &'static [Pattern]) -> Overload {
    generic(scalars, Generic, parameters, AroundGlsl(op, interpolate))
        .available(INTERPOLATION)
        .checked(check_interpolant)
        .as_precise_as_first()
}

const fn interlock(op: Op) -> Overload {
    let availability = with(&[ARB_fragment_shader_interlock]).only_in(Stages::FRAGMENT);
    fixed(VOID, &[], Around(op, lock)).available(availability).checked(check_interlock)
}

const fn to_stream(op: Op) -> Overload {
    fixed(VOID, &[INT], Core(op))
        .available(STREAMS)
        .checked(|cx, call| call.require_known(cx, 0, Constness::Specialized, "stream"))
}

fn has_mode(shader: &Shader, modes: &[ExecutionMode]) -> bool {
    shader.modes.iter().any(|(mode, _)| modes.contains(mode))
}

pub(crate) fn has_derivatives(shader: &Shader, stage: Stage) -> bool {
    stage == Stage::Fragment
        || has_mode(shader, &[ExecutionMode::DerivativeGroupQuadsKHR, ExecutionMode::DerivativeGroupLinearKHR])
}

/// Reports a call, used in the way that `usage` says, where there are no derivatives.
pub(super) fn require_derivatives(cx: &mut Checker, call: &Call, usage: &str) {
    if !has_derivatives(&cx.shader, cx.stage) {
        let message = format!("`{}` {usage} needs derivatives, which this {} shader lacks", call.name, cx.stage);
        let report = Report::invalid(codes::WRONG_STAGE, call.span, message);
        cx.report(if Stages::WORKGROUP.has(cx.stage) {
            report.help("enable `GL_KHR_compute_shader_derivatives`, and add `layout(derivative_group_quadsKHR) in;`")
        } else {
            report
        });
    }
}

/// Vulkan differentiates only floats of 32 bits.
fn differentiate(emitter: &mut Emitter, op: Op, arguments: &[ExprId], result: Type) -> Id {
    let (value, wide) = (emitter.value(arguments[0]), result.with_scalar(Scalar::F32));
    let value = emitter.convert(value, result, wide);
    let derivative = emitter.op(op, wide, &[value]);
    emitter.convert(derivative, wide, result)
}

fn check_interpolant(cx: &mut Checker, call: &Call) {
    let interpolant = call.arguments[0];
    if cx.shader.storage(interpolant) != Some(Storage::Input) {
        call.reject_argument(cx, 0, "needs an input of the shader, or a part of one");
    } else if matches!(cx.shader[interpolant].kind, ExprKind::Swizzle(..)) {
        cx.require(&since(440, NEVER), call.span, format_args!("`{}` on a swizzle", call.name));
    } else if let ExprKind::Member(base, _) = cx.shader[interpolant].kind
        && cx.shader.types.block(cx.shader[base].ty).is_none()
    {
        cx.require(&since(0, NEVER), call.span, format_args!("`{}` on a member of a struct", call.name));
    }
}

fn interpolate(emitter: &mut Emitter, op: GlslOp, arguments: &[ExprId], result: Type) -> Id {
    match result.scalar() {
        // An input of doubles is flat, and so the same everywhere.
        Some(Scalar::F64) => return emitter.values(arguments)[0],
        Some(Scalar::F16) => emitter.module.extension(Extension::SPV_AMD_gpu_shader_half_float),
        _ => {}
    }
    emitter.module.capability(Capability::InterpolationFunction);
    // Whole vectors are interpolated, and components are taken from the result.
    let shader = emitter.shader;
    let mut whole = arguments[0];
    let mut selections = Vec::new();
    while let ExprKind::Swizzle(base, _) | ExprKind::Index(base, _) = shader[whole].kind
        && shader[base].ty.is_vector()
    {
        selections.push(whole);
        whole = base;
    }
    selections.reverse();
    let mut operands = vec![pointer(emitter, whole)];
    let index_of = |&selection: &ExprId| match shader[selection].kind {
        ExprKind::Index(_, index) => emitter.value(index),
        _ => Id::NONE,
    };
    let indices: Vec<_> = selections.iter().map(index_of).collect();
    operands.extend(emitter.values(&arguments[1..]));
    let interpolated = emitter.glsl(op.word(), shader[whole].ty, &operands);
    selections.into_iter().zip(indices).fold(interpolated, |vector, (selection, index)| match shader[selection].kind {
        ExprKind::Swizzle(base, swizzle) => emitter.swizzle(vector, shader[base].ty, swizzle),
        _ => emitter.op(Op::VectorExtractDynamic, shader[selection].ty, &[vector, index]),
    })
}

/// Whether an earlier expression calls the built-in function that is emitted as `op`.
fn has_called(shader: &Shader, op: Op) -> bool {
    shader.exprs.iter().any(|(_, expr)| {
        matches!(expr.kind, ExprKind::Builtin(Overload { lowering: Around(called, _), .. }, _) if *called == op)
    })
}

fn check_interlock(cx: &mut Checker, call: &Call) {
    let Around(op, _) = call.lowering else { return };
    require_top_of_main(cx, call);
    if has_called(&cx.shader, op) {
        call.reject(cx, "can be called only once");
    } else if op == Op::EndInvocationInterlockEXT && !has_called(&cx.shader, Op::BeginInvocationInterlockEXT) {
        call.reject(cx, "must come after `beginInvocationInterlockARB`");
    }
}

fn lock(emitter: &mut Emitter, op: Op, _: &[ExprId], result: Type) -> Id {
    use ExecutionMode::*;
    let others = [
        PixelInterlockUnorderedEXT,
        SampleInterlockOrderedEXT,
        SampleInterlockUnorderedEXT,
        ShadingRateInterlockOrderedEXT,
        ShadingRateInterlockUnorderedEXT,
    ];
    if !has_mode(emitter.shader, &others) {
        emitter.mode(PixelInterlockOrderedEXT);
    }
    finish(emitter, op, result, &[Id::NONE; 0])
}

/// `EmitVertex` and `EndPrimitive`. A shader with several streams must name the stream.
fn to_first_stream(emitter: &mut Emitter, op: Op, _: &[ExprId], result: Type) -> Id {
    if !emitter.module.has_capability(Capability::GeometryStreams) {
        return finish(emitter, op, result, &[Id::NONE; 0]);
    }
    let stream = emitter.int(0);
    finish(emitter, if op == Op::EmitVertex { Op::EmitStreamVertex } else { Op::EndStreamPrimitive }, result, &[stream])
}

fn launch_meshes(emitter: &mut Emitter, op: Op, arguments: &[ExprId], result: Type) -> Id {
    let mut operands = emitter.values(arguments);
    let payload = emitter.shader.variables.iter().position(|it| it.storage == Storage::TaskPayload);
    operands.extend(payload.map(|index| emitter.variable_pointer(VariableId::new(index))));
    finish(emitter, op, result, &operands)
}
