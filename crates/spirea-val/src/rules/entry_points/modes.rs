//! `OpExecutionMode` and `OpExecutionModeId`.

use spirea_spirv::analysis::{EntryPoint, Stages};
use spirea_spirv::grammar::{Capability, ExecutionMode, Op};

use super::{
    CONFLICTING_MODES, MODE_ENVIRONMENT, MODE_OPERAND, MODE_TARGET, conditional_entry_points, entry_points_of,
    fast_math, first_repeat,
};
use crate::rules::prelude::*;

/// The stages that may have `mode`.
#[rustfmt::skip]
fn stages_of(mode: ExecutionMode) -> Stages {
    use ExecutionMode::*;
    match mode {
        OriginUpperLeft | OriginLowerLeft | PixelCenterInteger | EarlyFragmentTests | EarlyAndLateFragmentTestsAMD
        | DepthReplacing | DepthGreater | DepthLess | DepthUnchanged | PostDepthCoverage | RequireFullQuadsKHR
        | StencilRefReplacingEXT | StencilRefUnchangedFrontAMD | StencilRefGreaterFrontAMD | StencilRefLessFrontAMD
        | StencilRefUnchangedBackAMD | StencilRefGreaterBackAMD | StencilRefLessBackAMD
        | NonCoherentColorAttachmentReadEXT | NonCoherentDepthAttachmentReadEXT | NonCoherentStencilAttachmentReadEXT
        | PixelInterlockOrderedEXT | PixelInterlockUnorderedEXT | SampleInterlockOrderedEXT
        | SampleInterlockUnorderedEXT | ShadingRateInterlockOrderedEXT | ShadingRateInterlockUnorderedEXT => {
            Stages::FRAGMENT
        }
        Invocations | InputPoints | InputLines | InputLinesAdjacency | InputTrianglesAdjacency | OutputLineStrip
        | OutputTriangleStrip => Stages::GEOMETRY,
        SpacingEqual | SpacingFractionalEven | SpacingFractionalOdd | VertexOrderCw | VertexOrderCcw | PointMode
        | Quads | Isolines => Stages::TESSELLATION,
        Triangles => Stages::GEOMETRY.or(Stages::TESSELLATION),
        OutputVertices => Stages::GEOMETRY.or(Stages::TESSELLATION).or(Stages::MESH),
        OutputPoints => Stages::GEOMETRY.or(Stages::MESH),
        OutputLinesEXT | OutputTrianglesEXT | OutputPrimitivesEXT => Stages::MESH,
        LocalSize | LocalSizeId => Stages::WORKGROUP.or(Stages::KERNEL),
        LocalSizeHint | LocalSizeHintId | VecTypeHint | ContractionOff => Stages::KERNEL,
        QuadDerivativesKHR => Stages::FRAGMENT.or(Stages::COMPUTE),
        _ => Stages::ALL,
    }
}

/// Whether `mode` may be set once for each width or type, which is its first operand.
#[rustfmt::skip]
fn is_per_type(mode: ExecutionMode) -> bool {
    use ExecutionMode::*;
    matches!(
        mode,
        DenormPreserve | DenormFlushToZero | SignedZeroInfNanPreserve | RoundingModeRTE | RoundingModeRTZ
            | RoundingModeRTPINTEL | RoundingModeRTNINTEL | FloatingPointModeALTINTEL | FloatingPointModeIEEEINTEL
            | FPFastMathDefault
    )
}

pub(super) fn execution_mode<'v>(inst: &'v Inst<'v>) -> Result {
    let cx = inst.cx;
    let target = inst.id(0);
    let Some(mode) = inst.get(1) else { return Ok(()) };
    let Some(entry) = entry_points_of(cx, target).next() else { return unknown_target(inst) };
    operands(inst, mode)?;
    if mode == ExecutionMode::FPFastMathDefault {
        fast_math::default_mode(inst, entry)?;
    }
    let stages = stages_of(mode);
    for EntryPoint { model, instruction, .. } in entry_points_of(cx, target) {
        ensure!(
            stages.contains(*model),
            inst.place_of(1),
            MODE_TARGET,
            "the execution mode {mode} is for {stages} shaders, not {model} ones";
            .related(cx.inst(*instruction).place_of(0), "the entry point")
        );
    }
    if cx.is_vulkan() { in_vulkan(inst, mode) } else { Ok(()) }
}

#[cold]
fn unknown_target(inst: &Inst<'_>) -> Result {
    let target = inst.id(0);
    // An entry point that names something other than a function has an error of its own.
    ensure!(
        inst.cx.entry_points.iter().any(|entry| inst.cx.op_of(entry.function) != Op::Function)
            || conditional_entry_points(inst.cx).any(|function| function == target),
        inst.place_of(0),
        MODE_TARGET,
        "{target} has an execution mode, but no `OpEntryPoint` names it"
    );
    Ok(())
}

fn operands<'v>(inst: &'v Inst<'v>, mode: ExecutionMode) -> Result {
    let takes_ids = has_id_parameters(mode.info());
    let op = if takes_ids { Op::ExecutionModeId } else { Op::ExecutionMode };
    ensure!(inst.op() == op, inst, MODE_OPERAND, "the execution mode {mode} is set with `{op}`, not `{}`", inst.op());
    match mode {
        ExecutionMode::FPFastMathDefault => Ok(()),
        ExecutionMode::OpacityMicromapIdKHR => inst.operand(2).constant().and_then(|it| it.is(BOOL)).done(),
        _ if takes_ids => inst.operands_from(2).try_for_each(|operand| operand.constant().done()),
        _ => Ok(()),
    }
    .code(MODE_OPERAND)
}

fn in_vulkan(inst: &Inst<'_>, mode: ExecutionMode) -> Result {
    let cx = inst.cx;
    let env = inst.cx.env();
    let unsupported = || error(inst.place_of(1), MODE_ENVIRONMENT, format_args!("{env} has no execution mode {mode}"));
    let is_empty_mesh = || inst.word(2) == 0 && cx.has(Capability::MeshShadingEXT);
    let zero = || error(inst.place_of(2), MODE_OPERAND, format_args!("the count of {mode} must be at least 1, not 0"));
    Err(match mode {
        ExecutionMode::OriginLowerLeft => {
            unsupported().help("use OriginUpperLeft").vuid("StandaloneSpirv-OriginLowerLeft-04653")
        }
        ExecutionMode::PixelCenterInteger => unsupported().vuid("StandaloneSpirv-PixelCenterInteger-04654"),
        ExecutionMode::LocalSizeId if env.api_version() < (1, 3) && !cx.options.allow_local_size_id => {
            unsupported().help("Vulkan 1.3 has it, and so does the `maintenance4` feature (`--allow-localsizeid`)")
        }
        ExecutionMode::OutputVertices if is_empty_mesh() => zero().vuid("StandaloneSpirv-MeshEXT-07330"),
        ExecutionMode::OutputPrimitivesEXT if is_empty_mesh() => zero().vuid("StandaloneSpirv-MeshEXT-07331"),
        ExecutionMode::TileShadingRateQCOM => {
            let Some(position) = (2..4).find(|&it| inst.word(it).count_ones() > 1) else { return Ok(()) };
            let found = inst.word(position);
            let message = format_args!("the width and height of {mode} must be powers of two, but one is {found}");
            error(inst.place_of(position), MODE_OPERAND, message)
        }
        _ => return Ok(()),
    })
}

pub(super) fn are_set_once(cx: &Context<'_>, entry: &EntryPoint) -> Result {
    if entry.modes.len() < 2 {
        return Ok(());
    }
    let key = |mode, index| (mode, is_per_type(mode).then(|| cx.inst(index).word(2)));
    let repeat = first_repeat(entry.modes.iter().map(|&(mode, index)| (key(mode, index), index)));
    let Some([first, second]) = repeat.map(|pair| pair.map(|index| cx.inst(index))) else { return Ok(()) };
    let Some(mode) = second.get::<ExecutionMode>(1) else { return Ok(()) };
    let message = format_args!("{} has the execution mode {mode} twice", entry.function);
    Err(error(second.place_of(1), CONFLICTING_MODES, message).related(first.place_of(1), "first set here"))
}
