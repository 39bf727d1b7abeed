//! What a decoration asks of its target once that is known to be sound, whether it is applied directly or by a group.

use spirea_diagnostic::{Diagnostic, codes};
use spirea_spirv::Version;
use spirea_spirv::analysis::{Applied, Form, Variable};
use spirea_spirv::grammar::{Capability, Decoration, FPRoundingMode, MemoryModel, Op, StorageClass};

use super::targets::{DECORATION_ENVIRONMENT, DECORATION_STORAGE_CLASS, DECORATION_TARGET, is_memory_object};
use crate::rules::Uses;
use crate::rules::ids::only_describes;
use crate::rules::prelude::*;

codes! {
    /// An id or a struct member has the same decoration twice.
    ///
    /// This is an error even where both have the same value.
    DUPLICATE_DECORATION = "duplicate-decoration";
    /// An id or a struct member has two decorations that contradict each other, such as `RowMajor` and `ColMajor`.
    CONFLICTING_DECORATIONS = "conflicting-decorations";
    /// A `Component` decoration does not fit its variable.
    ///
    /// A location has four 32-bit components, numbered 0 to 3. A scalar or a vector, or each one in an array, must fit
    /// between its first component and the end of the location. A 64-bit value takes two, and starts at 0 or 2.
    LOCATION_COMPONENT = "location-component";
    /// `FPRoundingMode` is on an instruction that cannot take it.
    ///
    /// In a shader it decorates an `OpFConvert` whose result is only stored, as 16-bit floats, to a buffer or to the
    /// stage's interface; Vulkan has the modes `RTE` and `RTZ`. In a kernel it decorates any conversion to or from
    /// floats.
    ROUNDING_MODE = "rounding-mode";
}

pub(crate) fn check_decorations<'v>(cx: &'v Context<'v>, _: &Uses, errors: &mut Errors<'v>) {
    let runs = cx.decorations.all().chunk_by(|a, b| a.target == b.target && a.member == b.member);
    errors.check_each(runs.map(|run| check_run(cx, run)));
}

/// Checks the decorations of one id or one member.
#[inline]
fn check_run<'v>(cx: &'v Context<'v>, run: &[Applied]) -> Result {
    let op = cx.op_of(run[0].target);
    if run.len() > 1 && op != Op::Nop {
        check_together(cx, run)?;
    }
    if matches!(op, Op::DecorationGroup | Op::Nop) {
        return Ok(());
    }
    run.iter().try_for_each(|applied| check_one(cx, applied, op).refine(|error| with_decoration(cx, applied, error)))
}

#[cold]
fn with_decoration(cx: &Context<'_>, applied: &Applied, error: Diagnostic) -> Diagnostic {
    error.related(cx.inst(applied.instruction), "decorated here")
}

/// The decoration that contradicts `kind`. Each pair is listed one way round.
const fn opposite(kind: Decoration) -> Option<Decoration> {
    use Decoration::*;
    Some(match kind {
        RowMajor => ColMajor,
        BufferBlock => Block,
        Aliased => Restrict,
        AliasedPointer => RestrictPointer,
        OffsetIdEXT => Offset,
        ArrayStrideIdEXT => ArrayStride,
        FPFastMathMode => NoContraction,
        _ => return None,
    })
}

/// Checks the decorations of one id or member against each other. Those that a group brings may repeat.
fn check_together(cx: &Context<'_>, run: &[Applied]) -> Result {
    let is_direct = |it: &&Applied| cx.inst(it.instruction).id(0) == it.target;
    let find = |kind| run.iter().filter(move |it| it.kind == kind).filter(is_direct);
    let mut seen = [0u64; Decoration::ALL.len().div_ceil(64)];
    for applied in run {
        let kind = applied.kind;
        let word = kind as usize / 64;
        let bit = 1 << (kind as usize % 64);
        let is_repeat = seen[word] & bit != 0;
        seen[word] |= bit;
        let clash = match opposite(kind) {
            _ if is_repeat && is_direct(&applied) && !may_repeat(cx, applied) => {
                find(kind).next().zip(find(kind).nth(1))
            }
            Some(other) if !is_repeat => find(kind).next().zip(find(other).next()),
            _ => None,
        };
        if let Some((first, second)) = clash {
            return Err(clash_error(cx, first, second));
        }
    }
    Ok(())
}

fn may_repeat(cx: &Context<'_>, applied: &Applied) -> bool {
    use Decoration::*;
    matches!(applied.kind, FuncParamAttr | UserSemantic)
        || cx.inst(applied.instruction).op() == Op::DecorateId && applied.kind != ArrayStrideIdEXT
}

#[cold]
fn clash_error(cx: &Context<'_>, first: &Applied, second: &Applied) -> Diagnostic {
    let place = cx.target_place(first);
    let target = cx.target_label(first);
    let kind = first.kind;
    let error = if kind == second.kind {
        error(place, DUPLICATE_DECORATION, format_args!("{target} is decorated with `{kind}` twice"))
    } else {
        error(place, CONFLICTING_DECORATIONS, format_args!("{target} cannot be both `{kind}` and `{}`", second.kind))
    };
    error.related(cx.inst(first.instruction), "here").related(cx.inst(second.instruction), "and here")
}

/// `op` is the opcode of the target.
#[inline]
fn check_one<'v>(cx: &'v Context<'v>, applied: &Applied, op: Op) -> Result {
    use Decoration::*;
    let id = applied.target;
    let kind = applied.kind;
    let is_member = applied.member.is_some();
    let must_be = |holds: bool, wanted: &str| {
        ensure!(
            holds,
            cx.target_place(applied),
            DECORATION_TARGET,
            "`{kind}` must decorate {wanted}, which {id} is not"
        );
        Ok(())
    };
    match kind {
        RelaxedPrecision => must_be(is_member || !op.is_type(), "a value or a struct member"),
        Location => must_be(is_member || op.is_variable(), "a variable"),
        Block | BufferBlock => must_be(op == Op::TypeStruct, "a struct type"),
        Component => {
            must_be(is_member || is_memory_object(op), "a variable or a pointer parameter")?;
            check_component(cx, applied)
        }
        NonWritable | NonReadable if !is_member => {
            must_be(is_memory_object(op), "a variable or a pointer parameter")?;
            let is_own_memory_allowed = kind == NonWritable && cx.version() >= Version::V1_4;
            let wanted = match is_own_memory_allowed {
                true => "a storage image, a buffer, a tensor, or a Private or Function variable",
                false => "a storage image, a buffer or a tensor",
            };
            must_be(has_access_mode(cx, applied, op, is_own_memory_allowed), wanted)
        }
        Uniform | UniformId => {
            must_be(!matches!(cx.type_of(id).form(), Form::None | Form::Void), "a value")?;
            if kind == UniformId { cx.at(applied.instruction).operand(2).execution_scope().done() } else { Ok(()) }
        }
        NoSignedWrap => must_be(can_wrap(op), "an integer addition, subtraction, product, left shift or negation"),
        NoUnsignedWrap => must_be(can_wrap(op), "an integer addition, subtraction, product or left shift"),
        FPRoundingMode => check_rounding(cx, applied, op),
        Coherent | Volatile if cx.features.memory_model == Some(MemoryModel::Vulkan) => {
            let message = format_args!("{} is `{kind}`, which the Vulkan memory model lacks", cx.target_label(applied));
            let operands = if kind == Coherent { "MakePointerAvailable and MakePointerVisible" } else { "Volatile" };
            Err(error(cx.target_place(applied), DECORATION_ENVIRONMENT, message))
                .help(format_args!("put {operands} on its loads and stores"))
        }
        _ => Ok(()),
    }
}

fn can_wrap(op: Op) -> bool {
    use Op::*;
    matches!(op, IAdd | ISub | IMul | ShiftLeftLogical | SNegate | ExtInst | ExtInstWithForwardRefsKHR)
}

/// Whether the target is memory that can be declared read-only or write-only.
fn has_access_mode(cx: &Context<'_>, applied: &Applied, op: Op, is_own_memory_allowed: bool) -> bool {
    use StorageClass::*;
    let class = cx.type_of(applied.target).storage_class();
    let ty = without_outer_array(cx.data_type(applied));
    match (op, class) {
        (Op::RawAccessChainNV, _) => true,
        (Op::BufferPointerEXT, _) => class != Some(Uniform) || applied.kind == Decoration::NonReadable,
        (_, Some(Private | Function)) => is_own_memory_allowed && op.is_variable(),
        (_, Some(Uniform | StorageBuffer)) => {
            // An untyped pointer need not say which block it leads into.
            let is_untyped = cx.type_of(applied.target).is_untyped_pointer();
            cx.is_block(ty) || is_untyped && matches!(ty.form(), Form::None | Form::Struct)
        }
        (_, Some(UniformConstant | TileAttachmentQCOM)) => {
            ty.form() == Form::Tensor || ty.form() == Form::Image && ty.image().is_some_and(|image| image.sampled == 2)
        }
        _ => false,
    }
}

fn check_component(cx: &Context<'_>, applied: &Applied) -> Result {
    let place = cx.target_place(applied);
    let target = cx.target_label(applied);
    let first = applied.value;
    if let Some(Variable { class, .. }) = cx.variable(applied.target) {
        ensure!(
            matches!(class, StorageClass::Input | StorageClass::Output),
            place,
            DECORATION_STORAGE_CLASS,
            "`Component` is for inputs and outputs, but {target} is in the {class} storage class"
        );
    }
    if !cx.is_vulkan() {
        return Ok(());
    }
    let ty = cx.data_type(applied).without_arrays();
    ensure!(NUMBER.or_vector().matches(ty), place, LOCATION_COMPONENT,
        "`Component` places numeric scalars and vectors, but {target} holds {ty}";
        .vuid("StandaloneSpirv-Component-10583"));
    ensure!(first < 4, place, LOCATION_COMPONENT, "{target} starts at component {first}, but a location has components 0 to 3";
        .vuid("StandaloneSpirv-Component-04920"));
    let mut count = ty.count();
    let mut vuid = "StandaloneSpirv-Component-04921";
    if ty.bits() == 64 {
        ensure!(count <= 2, place, LOCATION_COMPONENT, "{target} spans two locations, so it cannot have a `Component`";
            .vuid("StandaloneSpirv-Component-07703"));
        ensure!(first.is_multiple_of(2), place, LOCATION_COMPONENT,
            "{target} is 64 bits wide, so it must start at component 0 or 2, not {first}";
            .vuid("StandaloneSpirv-Component-04923"));
        count *= 2;
        vuid = "StandaloneSpirv-Component-04922";
    }
    ensure!(count <= 4 - first, place, LOCATION_COMPONENT,
        "{target} takes {count} components, but from component {first} on a location has only {}", 4 - first;
        .vuid(vuid));
    Ok(())
}

fn check_rounding(cx: &Context<'_>, applied: &Applied, op: Op) -> Result {
    let place = cx.target_place(applied);
    let id = applied.target;
    let is_square_root = cx.def(id).is_some_and(|def| matches!(def.name(), "sqrt" | "Sqrt"));
    if (op == Op::FDiv || is_square_root) && cx.has(Capability::RoundedDivideSqrtINTEL) {
        return Ok(());
    }
    if cx.has(Capability::Shader) {
        ensure!(
            op == Op::FConvert,
            place,
            ROUNDING_MODE,
            "in a shader `FPRoundingMode` must decorate an `OpFConvert`, but {id} is from `{op}`"
        );
        if let Some(mode @ (FPRoundingMode::RTP | FPRoundingMode::RTN)) = FPRoundingMode::from_word(applied.value) {
            ensure!(!cx.is_vulkan(), place, ROUNDING_MODE, "Vulkan has the rounding modes RTE and RTZ, but not {mode}";
                .vuid("StandaloneSpirv-FPRoundingMode-04675"));
        }
    } else if cx.has(Capability::Kernel) {
        use Op::*;
        ensure!(
            matches!(op, FConvert | ConvertFToU | ConvertFToS | ConvertUToF | ConvertSToF),
            place,
            ROUNDING_MODE,
            "`FPRoundingMode` must decorate a conversion to or from floats, but {id} is from `{op}`"
        );
    }
    Ok(())
}

pub(in crate::rules) const fn use_rule(op: Op) -> Option<UseRule> {
    if matches!(op, Op::FConvert) { Some(check_rounded_use) } else { None }
}

/// A shader may only round on the way to 16-bit storage.
fn check_rounded_use<'v>(user: &'v Inst<'v>, position: usize, conversion: spirea_spirv::Inst<'v>) -> Result {
    use StorageClass::*;
    let cx = user.cx;
    let id = conversion.result();
    let is_restricted = cx.decorations.has(id, Decoration::FPRoundingMode) && cx.has(Capability::Shader);
    if !is_restricted || user.function.is_none() || user.op() == Op::FConvert || only_describes(**user) {
        return Ok(());
    }
    let pointer = cx.type_of(user.id(0));
    let is_stored = user.op() == Op::Store && position == 1 && FLOAT.bits(16).or_vector().matches(pointer.pointee());
    let is_visible = matches!(
        pointer.storage_class(),
        Some(StorageBuffer | PhysicalStorageBuffer | Uniform | PushConstant | Input | Output)
    );
    ensure!(is_stored && is_visible, conversion.place_of_result(), ROUNDING_MODE,
        "{id} has a rounding mode, so it may only be stored as 16-bit floats to a buffer or an output";
        .related(user.place_of(position), "used here"));
    Ok(())
}
