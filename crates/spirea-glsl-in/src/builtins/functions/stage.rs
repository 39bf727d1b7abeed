//! Functions of particular stages: derivatives, interpolation, interlocks, and the output of geometry and meshes.

use spirea_spirv::grammar::{GlslOp, Op};

use crate::availability::{ALWAYS, Availability, NEVER, Stages, since, with};
use crate::builtins::lowering::Lowering::{Around, AroundGlsl, Core};
use crate::builtins::lowering::{GlslRecipe, Recipe};
use crate::builtins::overload::Pattern::{self, Exactly, Generic, InPlace};
use crate::builtins::overload::{Overload, Row, Rule, fixed, generic, uniform};
use crate::builtins::shorthand::{BOOL, FLOATS, FLOATS_TO_32, INT, UINT, VEC2, VOID};
use crate::extensions::Extension::*;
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
    ("EmitVertex", &[fixed(VOID, &[], Around(Op::EmitVertex, Recipe::ToFirstStream)).available(GEOMETRY)]),
    ("EndPrimitive", &[fixed(VOID, &[], Around(Op::EndPrimitive, Recipe::ToFirstStream)).available(GEOMETRY)]),
    ("EmitStreamVertex", &[to_stream(Op::EmitStreamVertex)]),
    ("EndStreamPrimitive", &[to_stream(Op::EndStreamPrimitive)]),
    (
        "EmitMeshTasksEXT",
        &[fixed(VOID, &[UINT; 3], Around(Op::EmitMeshTasksEXT, Recipe::LaunchMeshes))
            .available(MESHES.only_in(Stages::TASK))],
    ),
    (
        "SetMeshOutputsEXT",
        &[fixed(VOID, &[UINT; 2], Core(Op::SetMeshOutputsEXT)).available(MESHES.only_in(Stages::MESH))],
    ),
    (
        "writePackedPrimitiveIndices4x8NV",
        &[fixed(VOID, &[UINT; 2], Core(Op::WritePackedPrimitiveIndices4x8NV))
            .available(with(&[NV_mesh_shader]).only_in(Stages::MESH))],
    ),
];

const fn derivative(op: Op, availability: Availability) -> Overload {
    uniform(FLOATS, 1, Around(op, Recipe::Differentiate))
        .available(availability.only_in(DERIVATIVE_STAGES))
        .checked(Rule::Derivatives("in this stage"))
}

const fn interpolation(scalars: &'static [Scalar], op: GlslOp, parameters: &'static [Pattern]) -> Overload {
    generic(scalars, Generic, parameters, AroundGlsl(op, GlslRecipe::Interpolate))
        .available(INTERPOLATION)
        .checked(Rule::Interpolant)
        .as_precise_as_first()
}

const fn interlock(op: Op) -> Overload {
    let availability = with(&[ARB_fragment_shader_interlock]).only_in(Stages::FRAGMENT);
    fixed(VOID, &[], Around(op, Recipe::Interlock)).available(availability).checked(Rule::Interlock)
}

const fn to_stream(op: Op) -> Overload {
    fixed(VOID, &[INT], Core(op)).available(STREAMS).checked(Rule::Stream)
}
