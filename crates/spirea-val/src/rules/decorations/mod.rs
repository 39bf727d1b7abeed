//! Annotation instructions, and what each decoration asks of its target.

pub(super) mod blocks;
pub(super) mod linkage;
pub(super) mod targets;
pub(super) mod usage;

pub(super) use blocks::{MISSING_BINDING, MISSING_BLOCK, check_blocks};
pub(super) use linkage::check_linkage;
pub(super) use targets::DECORATION_STORAGE_CLASS;
pub(super) use usage::{check_decorations, use_rule};

use spirea_diagnostic::codes;
use spirea_spirv::analysis::Form;
use spirea_spirv::grammar::{Capability, Decoration, FPFastMathMode, Op};

use super::composite::has_member;
use crate::rules::prelude::*;

codes! {
    /// A decoration is applied with the wrong instruction.
    ///
    /// A decoration whose parameters are ids needs `OpDecorateId`, and all others `OpDecorate`. On a struct member,
    /// `OpMemberDecorateIdEXT` is for `OffsetIdEXT` alone.
    DECORATION_INSTRUCTION = "decoration-instruction";
    /// A decoration names a member that its struct does not have.
    ///
    /// Members count from 0.
    DECORATION_MEMBER = "decoration-member";
    /// A parameter of a decoration has a value that is not allowed.
    ///
    /// A parameter that is an id must also be defined before the decoration's target is.
    DECORATION_PARAMETER = "decoration-parameter";
    /// A decoration group is misused.
    ///
    /// An `OpDecorationGroup` collects decorations from `OpDecorate`, and `OpGroupDecorate` or `OpGroupMemberDecorate`
    /// applies them. It cannot be applied to another group, or twice to one id.
    DECORATION_GROUP = "decoration-group";
}

/// Vulkan has rounding modes only for storing 16-bit floats.
const STORAGE_16_BIT: &[Capability] = &[
    Capability::StorageBuffer16BitAccess,
    Capability::UniformAndStorageBuffer16BitAccess,
    Capability::StoragePushConstant16,
    Capability::StorageInputOutput16,
];

pub(super) const fn rule(op: Op) -> Option<Rule> {
    Some(match op {
        Op::Decorate => decorate,
        Op::DecorateId => decorate_id,
        Op::MemberDecorate => member_decorate,
        Op::MemberDecorateIdEXT => member_decorate_id,
        Op::GroupDecorate => group_decorate,
        Op::GroupMemberDecorate => |inst| {
            inst.operand(0).result_of(&[Op::DecorationGroup]).code(DECORATION_GROUP)?;
            (1..inst.args().len()).step_by(2).try_for_each(|position| member_exists(inst, position))
        },
        _ => return None,
    })
}

/// `ConditionalINTEL` has an id too, but its extension applies it with `OpDecorate`.
fn takes_ids(kind: Decoration) -> bool {
    kind != Decoration::ConditionalINTEL && has_id_parameters(kind.info())
}

fn decorate<'v>(inst: &'v Inst<'v>) -> Result {
    let Some(kind) = inst.get::<Decoration>(1) else { return Ok(()) };
    match kind {
        Decoration::GLSLShared | Decoration::GLSLPacked => {
            ensure!(!inst.cx.is_vulkan(), inst.place_of(1), targets::DECORATION_ENVIRONMENT,
                "Vulkan has no `{kind}` layout";
                .vuid("StandaloneSpirv-GLSLShared-04669").help("give each member an `Offset`"));
        }
        Decoration::FPRoundingMode if inst.cx.is_vulkan() => {
            needs(inst.cx, inst.place_of(1), "in Vulkan, `FPRoundingMode`", STORAGE_16_BIT)?;
        }
        Decoration::FPFastMathMode => {
            let mode = FPFastMathMode::from_bits_retain(inst.word(2));
            let needed = FPFastMathMode::AllowContract | FPFastMathMode::AllowReassoc;
            ensure!(
                !mode.contains(FPFastMathMode::AllowTransform) || mode.contains(needed),
                inst.place_of(2),
                DECORATION_PARAMETER,
                "`AllowTransform` needs both `AllowContract` and `AllowReassoc`"
            );
        }
        _ => {}
    }
    let names_only_target = inst.id_operands().nth(1).is_none();
    ensure!(names_only_target || !takes_ids(kind), inst.place_of(1), DECORATION_INSTRUCTION,
        "`{kind}` takes an id, which `OpDecorate` cannot hold"; .help("use `OpDecorateId`"));
    if inst.cx.op_of(inst.id(0)) == Op::DecorationGroup { Ok(()) } else { targets::check(inst, kind) }
}

fn decorate_id<'v>(inst: &'v Inst<'v>) -> Result {
    let (cx, Some(kind)) = (inst.cx, inst.get::<Decoration>(1)) else { return Ok(()) };
    ensure!(
        cx.op_of(inst.id(0)) != Op::DecorationGroup,
        inst.place_of(0),
        DECORATION_GROUP,
        "`OpDecorateId` cannot add to the decoration group {}",
        inst.id(0)
    );
    ensure!(takes_ids(kind), inst.place_of(1), DECORATION_INSTRUCTION,
        "`OpDecorateId` is for decorations that take ids, and `{kind}` takes none"; .help("use `OpDecorate`"));
    targets::check(inst, kind)?;
    if kind == Decoration::ArrayStrideIdEXT {
        let stride = inst.operand(2).is(I32).code(DECORATION_PARAMETER)?;
        ensure!(
            cx.constant_u32(stride.value()) != Some(0),
            stride,
            DECORATION_PARAMETER,
            "an array's stride cannot be 0"
        );
    }
    parameters_come_first(inst, 2)
}

fn member_decorate<'v>(inst: &'v Inst<'v>) -> Result {
    member_exists(inst, 0)?;
    inst.get(2).map_or(Ok(()), |kind| targets::check_member(inst, kind))
}

fn member_decorate_id<'v>(inst: &'v Inst<'v>) -> Result {
    member_exists(inst, 0)?;
    let Some(kind) = inst.get::<Decoration>(2) else { return Ok(()) };
    ensure!(
        kind == Decoration::OffsetIdEXT,
        inst.place_of(2),
        DECORATION_INSTRUCTION,
        "`OpMemberDecorateIdEXT` applies only `OffsetIdEXT`, not `{kind}`"
    );
    targets::check_holds_descriptor(inst, kind)?;
    inst.operand(3).is(I32).code(DECORATION_PARAMETER)?;
    parameters_come_first(inst, 3)
}

fn group_decorate<'v>(inst: &'v Inst<'v>) -> Result {
    inst.operand(0).result_of(&[Op::DecorationGroup]).code(DECORATION_GROUP)?;
    let mut targets: Vec<_> = inst.ids_from(1).zip(1..).collect();
    for &(target, position) in &targets {
        ensure!(
            inst.cx.op_of(target) != Op::DecorationGroup,
            inst.place_of(position),
            DECORATION_GROUP,
            "a decoration group cannot be applied to {target}, which is itself a group"
        );
    }
    targets.sort_unstable();
    for [(first, _), (target, position)] in targets.array_windows() {
        ensure!(first != target, inst.place_of(*position), DECORATION_GROUP, "the group is applied to {target} twice");
    }
    Ok(())
}

/// The operand at `position` is a struct, and the next one of its members.
#[inline]
fn member_exists<'v>(inst: &'v Inst<'v>, position: usize) -> Result {
    let id = inst.id(position);
    let ty = inst.cx.ty(id);
    ensure!(ty.form() == Form::Struct, inst.place_of(position), DECORATION_MEMBER,
        "only a struct has members to decorate, but {id} is from `{}`", inst.cx.op_of(id);
        .related(inst.cx.place_of(id, None), "defined here"));
    has_member(inst, position + 1, DECORATION_MEMBER, ty)
}

fn parameters_come_first<'v>(inst: &'v Inst<'v>, first: usize) -> Result {
    let cx = inst.cx;
    let target = inst.id(0);
    for (position, id) in inst.id_operands().filter(|it| it.0 >= first) {
        ensure!(cx.def_index(id) < cx.def_index(target), inst.place_of(position), DECORATION_PARAMETER,
            "the parameter {id} must be defined before the target {target}";
            .related(cx.place_of(id, None), "defined here"));
    }
    Ok(())
}
