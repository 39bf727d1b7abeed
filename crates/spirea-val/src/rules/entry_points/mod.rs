//! Entry points: their functions, their names, and the execution modes that each stage must have.

mod fast_math;
mod modes;
mod workgroup_size;

use smallvec::SmallVec;
use spirea_diagnostic::{Diagnostic, codes};
use spirea_spirv::Id;
use spirea_spirv::analysis::{EntryPoint, Form, Stages};
use spirea_spirv::grammar::{Capability, ExecutionMode, ExecutionModel, Op};

use super::Uses;
use crate::rules::prelude::*;

codes! {
    /// The module has no entry point.
    ///
    /// Only a library, which declares the capability `Linkage`, or a module of graphs may go without one.
    MISSING_ENTRY_POINT = "missing-entry-point";
    /// The function of an entry point returns a value or takes parameters.
    ///
    /// A shader's inputs and outputs are global variables. Only a kernel has parameters, and no entry point returns a
    /// value.
    ENTRY_POINT_SIGNATURE = "entry-point-signature";
    /// Two entry points of one execution model, or two graph entry points, have the same name.
    DUPLICATE_ENTRY_POINT = "duplicate-entry-point";
    /// A module for Vulkan has both the NV and the EXT kind of mesh or task shader.
    MIXED_MESH_MODELS = "mixed-mesh-models";
    /// An entry point lacks an execution mode that its stage must have.
    ///
    /// A fragment shader states its origin. A geometry shader states its input and output primitives. A `MeshEXT`
    /// shader states its output primitive and how many vertices and primitives it writes. In Vulkan, a compute, task or
    /// mesh shader states its workgroup size. A fragment shader that uses an interlock states its kind.
    MISSING_MODE = "missing-execution-mode";
    /// An entry point has the same execution mode twice, or two that exclude each other.
    ///
    /// The modes that control floating-point arithmetic may be given once for each width or type.
    CONFLICTING_MODES = "conflicting-execution-modes";
    /// An execution mode is set on something that cannot have it.
    ///
    /// A mode names the function of an entry point, and so must suit the stage of every entry point of that function.
    MODE_TARGET = "execution-mode-target";
    /// An execution mode is written with the wrong instruction, or has an operand that it cannot have.
    ///
    /// A mode whose operands are ids takes `OpExecutionModeId`, and the ids are constants. Any other takes
    /// `OpExecutionMode`.
    MODE_OPERAND = "execution-mode-operand";
    /// The target environment does not have an execution mode.
    ///
    /// Vulkan has neither `OriginLowerLeft` nor `PixelCenterInteger`. It has `LocalSizeId` from version 1.3, or with
    /// the `maintenance4` feature, for which there is `--allow-localsizeid`.
    MODE_ENVIRONMENT = "execution-mode-environment";
    /// A workgroup size is zero, or cannot be split into the groups that derivatives need.
    ///
    /// With `DerivativeGroupQuadsKHR`, the width and the height are even. With `DerivativeGroupLinearKHR`, the number
    /// of invocations is a multiple of 4.
    WORKGROUP_SIZE = "workgroup-size";
    /// An entry point with `FPFastMathDefault` uses one of the older ways to control floating-point arithmetic.
    ///
    /// `NoContraction` and the `Fast` flag give way to `FPFastMathMode` with exactly the flags that are wanted.
    FAST_MATH_DEFAULT = "fast-math-default";
}

pub(super) const fn rule(op: Op) -> Option<Rule> {
    Some(match op {
        Op::EntryPoint => entry_point,
        Op::ExecutionMode | Op::ExecutionModeId => modes::execution_mode,
        Op::BeginInvocationInterlockEXT | Op::EndInvocationInterlockEXT => interlock,
        Op::IsHelperInvocationEXT => |inst| inst.result_type().is(BOOL).and_then(|_| inst.only_in(Stages::FRAGMENT)),
        _ => return None,
    })
}

/// Modes of which an entry point of these stages has at most one.
struct Choice {
    stages: Stages,
    is_required: bool,
    modes: &'static [ExecutionMode],
}

const INTERLOCKS: &[ExecutionMode] = &[
    ExecutionMode::PixelInterlockOrderedEXT,
    ExecutionMode::PixelInterlockUnorderedEXT,
    ExecutionMode::SampleInterlockOrderedEXT,
    ExecutionMode::SampleInterlockUnorderedEXT,
    ExecutionMode::ShadingRateInterlockOrderedEXT,
    ExecutionMode::ShadingRateInterlockUnorderedEXT,
];

const CHOICES: &[Choice] = {
    use ExecutionMode::*;
    const fn one_of(stages: Stages, modes: &'static [ExecutionMode]) -> Choice {
        Choice { stages, is_required: true, modes }
    }
    const fn at_most_one_of(stages: Stages, modes: &'static [ExecutionMode]) -> Choice {
        Choice { stages, is_required: false, modes }
    }
    const FRAGMENT: Stages = Stages::FRAGMENT;
    &[
        one_of(FRAGMENT, &[OriginUpperLeft, OriginLowerLeft]),
        at_most_one_of(FRAGMENT, &[DepthGreater, DepthLess, DepthUnchanged]),
        at_most_one_of(FRAGMENT, INTERLOCKS),
        at_most_one_of(FRAGMENT, &[StencilRefUnchangedFrontAMD, StencilRefGreaterFrontAMD, StencilRefLessFrontAMD]),
        at_most_one_of(FRAGMENT, &[StencilRefUnchangedBackAMD, StencilRefGreaterBackAMD, StencilRefLessBackAMD]),
        at_most_one_of(Stages::TESSELLATION, &[SpacingEqual, SpacingFractionalEven, SpacingFractionalOdd]),
        at_most_one_of(Stages::TESSELLATION, &[Triangles, Quads, Isolines]),
        at_most_one_of(Stages::TESSELLATION, &[VertexOrderCw, VertexOrderCcw]),
        one_of(Stages::GEOMETRY, &[InputPoints, InputLines, InputLinesAdjacency, Triangles, InputTrianglesAdjacency]),
        one_of(Stages::GEOMETRY, &[OutputPoints, OutputLineStrip, OutputTriangleStrip]),
        one_of(Stages::MESH_EXT, &[OutputPoints, OutputLinesEXT, OutputTrianglesEXT]),
        one_of(Stages::MESH_EXT, &[OutputVertices]),
        one_of(Stages::MESH_EXT, &[OutputPrimitivesEXT]),
    ]
};

/// The entry points whose own function is `function`.
pub(super) fn entry_points_of<'v>(cx: &'v Context<'v>, function: Id) -> impl Iterator<Item = &'v EntryPoint> {
    let reaching = cx.functions.index_of(function).into_iter().flat_map(|it| &cx.functions.all()[it].entry_points);
    reaching.map(|&number| &cx.entry_points[number as usize]).filter(move |entry| entry.function == function)
}

fn entry_point<'v>(inst: &'v Inst<'v>) -> Result {
    let cx = inst.cx;
    let Ok(number) = cx.entry_points.binary_search_by_key(&inst.index(), |it| it.instruction) else { return Ok(()) };
    let entry = &cx.entry_points[number];
    // Once for the module, and before an error of either entry point can hide it.
    if number == 0 {
        one_kind_of_mesh_shader(cx)?;
    }
    signature(inst, entry)?;
    CHOICES.iter().filter(|it| it.stages.contains(entry.model)).try_for_each(|it| choice(inst, entry, it))?;
    if cx.is_vulkan() {
        if cx.has(Capability::TileShadingQCOM) {
            tile_shading(inst, entry)?;
        }
        workgroup_size::is_stated(inst, entry)?;
    }
    Ok(())
}

fn signature<'v>(inst: &'v Inst<'v>, entry: &EntryPoint) -> Result {
    let function = inst.operand(1).result_of(&[Op::Function])?;
    let Some(def) = function.source() else { return Ok(()) };
    let id = entry.function;
    let ty = inst.cx.ty(def.id(1));
    if ty.form() != Form::Function || matches!(function.form(), Form::None | Form::Function) {
        // The function has an error of its own.
        return Ok(());
    }
    let parameters = ty.members().len();
    let problem = match function.form() {
        _ if parameters > 0 && entry.model != ExecutionModel::Kernel => "take no parameters",
        Form::Void => return Ok(()),
        _ => "return void",
    };
    Err(error(function, ENTRY_POINT_SIGNATURE, format_args!("{id} is an entry point, so it must {problem}"))
        .related(def, "defined here")
        .vuid("StandaloneSpirv-None-04633"))
}

fn choice(inst: &Inst<'_>, entry: &EntryPoint, choice: &Choice) -> Result {
    let mut chosen = entry.modes.iter().filter(|it| choice.modes.contains(&it.0));
    let Some(&first) = chosen.next() else {
        let model = entry.model;
        let modes = any_of(choice.modes);
        ensure!(!choice.is_required, inst, MISSING_MODE, "a {model} entry point needs the execution mode {modes}");
        return Ok(());
    };
    chosen.find(|it| it.0 != first.0).map_or(Ok(()), |&second| Err(conflict(inst, first, second)))
}

/// The error for two modes, each with the index of its instruction.
#[cold]
fn conflict(inst: &Inst<'_>, first: (ExecutionMode, u32), second: (ExecutionMode, u32)) -> Diagnostic {
    let message = format_args!("an entry point cannot have both the execution modes {} and {}", first.0, second.0);
    let others = [first, second].into_iter().filter(|it| it.1 != inst.index());
    others.fold(error(inst, CONFLICTING_MODES, message), |error, (mode, index)| {
        error.related(inst.cx.inst(index).place_of(1), format_args!("{mode} is set here"))
    })
}

fn interlock<'v>(inst: &'v Inst<'v>) -> Result {
    inst.only_in(Stages::FRAGMENT)?;
    inst.for_each_entry_point(|entry| {
        ensure!(
            INTERLOCKS.iter().any(|&mode| entry.has_mode(mode)),
            inst,
            MISSING_MODE,
            "`{}` needs an execution mode that says what is locked",
            inst.op();
            .help(format_args!("set {}", any_of(INTERLOCKS)))
        );
        Ok(())
    })
}

/// The functions of the entry points that SPV_INTEL_function_variants makes depend on a specialization constant.
fn conditional_entry_points<'v>(cx: &'v Context<'v>) -> impl Iterator<Item = Id> {
    let preamble = cx.globals().take_while(|inst| !inst.op().is_type());
    preamble.filter(|inst| inst.op() == Op::ConditionalEntryPointINTEL).map(|inst| inst.id(2))
}

fn tile_shading(inst: &Inst<'_>, entry: &EntryPoint) -> Result {
    use ExecutionMode::*;
    let model = entry.model;
    for (mode, stage, vuid) in [
        (NonCoherentTileAttachmentReadQCOM, Stages::FRAGMENT, "StandaloneSpirv-Execution-10687"),
        (TileShadingRateQCOM, Stages::COMPUTE, "StandaloneSpirv-Execution-10688"),
    ] {
        ensure!(
            stage.contains(model) || !entry.has_mode(mode),
            inst.place_of(0),
            MODE_TARGET,
            "the execution mode {mode} is for {stage} shaders, not {model} ones";
            .vuid(vuid)
        );
    }
    let stages = Stages::FRAGMENT.or(Stages::COMPUTE);
    ensure!(
        stages.contains(model),
        inst.place_of(0),
        WRONG_STAGE,
        "the capability TileShadingQCOM is for {stages} shaders, not {model} ones";
        .vuid("StandaloneSpirv-TileShadingQCOM-10686")
    );
    let find = |modes: &[ExecutionMode]| entry.modes.iter().find(|it| modes.contains(&it.0)).copied();
    match (find(&[TileShadingRateQCOM]), find(&[LocalSize, LocalSizeId])) {
        (Some(rate), Some(size)) => Err(conflict(inst, rate, size).vuid("StandaloneSpirv-TileShadingRateQCOM-10692")),
        _ => Ok(()),
    }
}

/// The rules that compare entry points or modes with each other, or with the rest of the module.
pub(super) fn check_module<'v>(cx: &'v Context<'v>, _: &Uses, errors: &mut Errors<'v>) {
    if cx.entry_points.is_empty()
        && !cx.features.has_any(&[Capability::Linkage, Capability::GraphARM])
        && conditional_entry_points(cx).next().is_none()
        // A mode's own error says that its entry point is missing.
        && !cx.ops().any(|op| matches!(op, Op::ExecutionMode | Op::ExecutionModeId))
    {
        let error = Diagnostic::invalid(MISSING_ENTRY_POINT, "the module has no `OpEntryPoint`");
        errors.push(error.help("add one, or declare the capability Linkage if the module is a library"));
    }
    if cx.entry_points.len() > 1 {
        errors.check(unique_names(cx, cx.entry_points.iter().map(|it| (it.model.word(), it.instruction)), 2));
    }
    for entry in &cx.entry_points {
        errors.check(modes::are_set_once(cx, entry));
    }
    workgroup_size::check_sizes(cx, errors);
    fast_math::check_decorations(cx, errors);
}

/// No two of `entries`, each a namespace and the index of an instruction, have the same name at `position`.
pub(super) fn unique_names(cx: &Context<'_>, entries: impl Iterator<Item = (u32, u32)>, position: usize) -> Result {
    let names = entries.map(|(namespace, index)| ((namespace, cx.inst(index).bytes(position)), index));
    let Some([first, second]) = first_repeat(names).map(|pair| pair.map(|index| cx.inst(index))) else { return Ok(()) };
    let message = format_args!("two entry points of one kind are both named \"{}\"", first.string(position));
    Err(error(second.place_of(position), DUPLICATE_ENTRY_POINT, message).related(first.place_of(position), "the other"))
}

/// Of instructions given as a key and an index, the earliest two that share a key.
pub(super) fn first_repeat<K: Ord>(keyed: impl Iterator<Item = (K, u32)>) -> Option<[u32; 2]> {
    let mut keyed: SmallVec<[_; 8]> = keyed.collect();
    keyed.sort_unstable();
    keyed.windows(2).filter(|it| it[0].0 == it[1].0).map(|it| [it[0].1, it[1].1]).min_by_key(|pair| pair[1])
}

fn one_kind_of_mesh_shader(cx: &Context<'_>) -> Result {
    let find = |stages: Stages| cx.entry_points.iter().find(|entry| stages.contains(entry.model));
    let ext = Stages::TASK_EXT.or(Stages::MESH_EXT);
    let (Some(ext), Some(nv)) = (find(ext), find(Stages::TASK.or(Stages::MESH).without(ext))) else { return Ok(()) };
    ensure!(
        !cx.is_vulkan(),
        cx.inst(ext.instruction).place_of(0),
        MIXED_MESH_MODELS,
        "a module cannot have both a {} and a {} entry point",
        ext.model,
        nv.model;
        .related(cx.inst(nv.instruction).place_of(0), "the other").vuid("StandaloneSpirv-MeshEXT-07102")
    );
    Ok(())
}
