//! Branches, merges, phis and returns, each on its own.

use spirea_diagnostic::codes;
use spirea_spirv::analysis::{Form, Stages, Type};
use spirea_spirv::grammar::{AddressingModel, Capability, LoopControl, Op, StorageClass};
use spirea_spirv::{Id, Version};

use super::MERGE_BLOCK;
use crate::rules::composite::match_logically;
use crate::rules::constants::check_literals;
use crate::rules::limits::check_limit;
use crate::rules::prelude::*;

codes! {
    /// A conditional branch has one weight or more than two, or, from SPIR-V 1.6 on, the same target twice.
    BRANCH_OPERANDS = "branch-operands";
    /// The controls of a loop contradict each other, or ask for a multiple of 0 iterations.
    LOOP_CONTROL = "loop-control";
    /// A function returns something other than its return type.
    RETURN_TYPE = "return-type";
}

pub(crate) const fn rule(op: Op) -> Option<Rule> {
    use Op::*;
    Some(match op {
        Phi => phi,
        Branch | SelectionMerge => |inst| label(inst, 0),
        BranchConditional => conditional,
        Switch => switch,
        LoopMerge => loop_merge,
        Return => |inst| {
            let wanted = return_type(inst);
            ensure!(matches!(wanted.form(), Form::Void | Form::None), inst, RETURN_TYPE,
                "`OpReturn` gives no value, but the function returns {wanted}"; .help("use `OpReturnValue`"));
            Ok(())
        },
        ReturnValue => return_value,
        Kill | TerminateInvocation | DemoteToHelperInvocation => |inst| inst.only_in(Stages::FRAGMENT),
        LifetimeStart | LifetimeStop => lifetime,
        AbortKHR => |inst| {
            let declared = inst.type_operand(0)?;
            let message = inst.operand(1);
            let holds = match_logically(message.ty, declared.ty, |_, _| true);
            message.like(declared, holds, "the same members and lengths, at every depth, as").done()
        },
        _ => return None,
    })
}

#[inline]
fn label<'v>(inst: &'v Inst<'v>, position: usize) -> Result {
    if inst.cx.op_of(inst.id(position)) == Op::Label { Ok(()) } else { not_a_label(inst, position) }
}

#[cold]
fn not_a_label<'v>(inst: &'v Inst<'v>, position: usize) -> Result {
    inst.operand(position).require_id(false, "a label").done()
}

fn phi<'v>(inst: &'v Inst<'v>) -> Result {
    let cx = inst.cx;
    let result = inst.result_type();
    result.must(result.form() != Form::Void, "be a type of values")?;
    if result.form() == Form::Pointer && cx.features.addressing_model == Some(AddressingModel::Logical) {
        result
            .must(cx.has(Capability::VariablePointersStorageBuffer), "not be a pointer under logical addressing")
            .help("declare `VariablePointers` or `VariablePointersStorageBuffer`")?;
    }
    let is_handle = matches!(result.form(), Form::Image | Form::Sampler | Form::SampledImage);
    let allows_handles = cx.options.before_hlsl_legalization || cx.has(Capability::BindlessTextureNV);
    result.must(!is_handle || allows_handles, "not be an image or a sampler")?;
    (0..inst.args().len()).step_by(2).try_for_each(|position| {
        inst.operand(position).same_type_as(result)?;
        label(inst, position + 1)
    })
}

fn conditional<'v>(inst: &'v Inst<'v>) -> Result {
    let weights = inst.words_from(3).len();
    ensure!(
        matches!(weights, 0 | 2),
        inst.place_of(3),
        BRANCH_OPERANDS,
        "a branch has two weights or none, but this has {weights}"
    );
    inst.operand(0).is(BOOL)?;
    label(inst, 1)?;
    label(inst, 2)?;
    ensure!(inst.id(1) != inst.id(2) || inst.cx.version() < Version::V1_6, inst.place_of(2), BRANCH_OPERANDS,
        "from SPIR-V 1.6 on, a branch's two targets must differ"; .help("use `OpBranch`"));
    Ok(())
}

fn switch<'v>(inst: &'v Inst<'v>) -> Result {
    inst.operand(0).is(INT)?;
    let cases = inst.branch_targets().count() - 1;
    check_limit(|| inst, cases, inst.cx.options.limits.switch_branches, "cases in one switch", "switch-branches")?;
    check_literals(inst, inst.operand(0).ty)?;
    inst.branch_targets().try_for_each(|(position, _)| label(inst, position))
}

fn loop_merge<'v>(inst: &'v Inst<'v>) -> Result {
    label(inst, 0)?;
    label(inst, 1)?;
    ensure!(
        inst.id(0) != inst.id(1),
        inst.place_of(1),
        MERGE_BLOCK,
        "{} cannot be both the merge block and the continue target",
        inst.id(0)
    );
    let control = LoopControl::from_bits_retain(inst.word(2));
    if control.contains(LoopControl::DontUnroll) {
        let unrolling = control & (LoopControl::Unroll | LoopControl::PeelCount | LoopControl::PartialCount);
        if let Some((name, _)) = unrolling.iter_names().next() {
            return Err(error(inst.place_of(2), LOOP_CONTROL, format_args!("`DontUnroll` contradicts `{name}`")));
        }
    }
    if control.contains(LoopControl::IterationMultiple) {
        let earlier = LoopControl::DependencyLength | LoopControl::MinIterations | LoopControl::MaxIterations;
        let position = 3 + (control & earlier).bits().count_ones() as usize;
        ensure!(
            inst.word(position) > 0,
            inst.place_of(position),
            LOOP_CONTROL,
            "`IterationMultiple` must be at least 1"
        );
    }
    Ok(())
}

fn return_type<'v>(inst: &Inst<'v>) -> Type<'v> {
    inst.cx.program.type_of(inst.function.map_or(Id::NONE, |function| function.id))
}

fn return_value<'v>(inst: &'v Inst<'v>) -> Result {
    let cx = inst.cx;
    let value = inst.operand(0);
    let wanted = return_type(inst);
    ensure!(wanted.form() != Form::Void, value, RETURN_TYPE, "the function returns nothing, but this gives a value";
        .help("use `OpReturn`"));
    ensure!(
        value.ty == wanted || !wanted.exists(),
        value,
        RETURN_TYPE,
        "the function returns {wanted}, but {} is {}",
        value.value(),
        value.ty
    );
    if value.form() == Form::Pointer && cx.features.addressing_model == Some(AddressingModel::Logical) {
        let is_allowed = cx.has(Capability::VariablePointersStorageBuffer) || cx.relaxes_pointers();
        value
            .must(is_allowed, "not be a pointer under logical addressing")
            .help("declare `VariablePointers` or `VariablePointersStorageBuffer`")?;
    }
    Ok(())
}

fn lifetime<'v>(inst: &'v Inst<'v>) -> Result {
    inst.operand(0).declared_by(&[Op::TypePointer])?.pointer_in(&[StorageClass::Function])?;
    let subject = "a size other than 0";
    if inst.word(1) == 0 { Ok(()) } else { needs(inst.cx, inst.place_of(1), subject, &[Capability::Addresses]) }
}
