//! The size of a workgroup, from an execution mode or from the `WorkgroupSize` constant that overrides it.

use spirea_spirv::Id;
use spirea_spirv::analysis::{Applied, EntryPoint, Stages};
use spirea_spirv::grammar::{BuiltIn, Decoration, ExecutionMode, Op};

use super::{MISSING_MODE, WORKGROUP_SIZE};
use crate::rules::prelude::*;

/// What is decorated as the `WorkgroupSize` built-in.
fn built_in<'v>(cx: &'v Context<'v>) -> Option<spirea_spirv::Inst<'v>> {
    let is_size = |it: &&Applied| it.kind == Decoration::BuiltIn && it.value == BuiltIn::WorkgroupSize.word();
    cx.program.def(cx.decorations.all().iter().filter(is_size).find(|it| it.member.is_none())?.target)
}

/// In Vulkan, a stage that runs in workgroups says how large they are.
pub(super) fn is_stated(inst: &Inst<'_>, entry: &EntryPoint) -> Result {
    use ExecutionMode::*;
    let has_mode = || entry.modes.iter().any(|it| matches!(it.0, LocalSize | LocalSizeId | TileShadingRateQCOM));
    ensure!(
        !Stages::WORKGROUP.contains(entry.model) || has_mode() || built_in(inst.cx).is_some(),
        inst,
        MISSING_MODE,
        "a {} entry point needs a workgroup size",
        entry.model;
        .help("set the execution mode LocalSize or LocalSizeId, or decorate a constant as the built-in WorkgroupSize")
        .vuid("StandaloneSpirv-None-10685")
    );
    Ok(())
}

pub(super) fn check_sizes<'v>(cx: &'v Context<'v>, errors: &mut Errors<'v>) {
    let stages = Stages::WORKGROUP.or(Stages::KERNEL);
    let mut entries = cx.entry_points.iter().filter(|entry| stages.contains(entry.model)).peekable();
    let overriding = entries.peek().and_then(|_| built_in(cx));
    for entry in entries {
        let last = entry.modes.iter().rfind(|it| matches!(it.0, ExecutionMode::LocalSize | ExecutionMode::LocalSizeId));
        if let Some(source) = overriding.or(last.map(|it| cx.inst(it.1)))
            && let Some(size) = size_of(cx, source)
        {
            errors.check(check_size(entry, source, size));
        }
    }
}

/// The size that `source` gives, unless specialization can change it.
fn size_of(cx: &Context<'_>, source: spirea_spirv::Inst<'_>) -> Option<[u64; 3]> {
    let constant = |&id: &u32| cx.constant_u64(Id(id));
    match (source.op(), source.args()) {
        (Op::ExecutionMode, &[_, _, x, y, z]) => Some([x, y, z].map(u64::from)),
        (Op::ExecutionModeId, [_, _, x, y, z]) | (Op::ConstantComposite, [x, y, z]) => {
            Some([constant(x)?, constant(y)?, constant(z)?])
        }
        _ => None,
    }
}

fn check_size(entry: &EntryPoint, source: spirea_spirv::Inst<'_>, [x, y, z]: [u64; 3]) -> Result {
    ensure!(x != 0 && y != 0 && z != 0, source, WORKGROUP_SIZE, "a workgroup of {x} by {y} by {z} has no invocations");
    let is_whole_quads = x.is_multiple_of(2) && y.is_multiple_of(2);
    ensure!(
        is_whole_quads || !entry.has_mode(ExecutionMode::DerivativeGroupQuadsKHR),
        source,
        WORKGROUP_SIZE,
        "DerivativeGroupQuadsKHR needs a workgroup of even width and height, but it is {x} by {y}";
        .vuid("StandaloneSpirv-DerivativeGroupQuadsKHR-10151")
    );
    ensure!(
        x.wrapping_mul(y).wrapping_mul(z) % 4 == 0 || !entry.has_mode(ExecutionMode::DerivativeGroupLinearKHR),
        source,
        WORKGROUP_SIZE,
        "DerivativeGroupLinearKHR needs a multiple of 4 invocations, but the workgroup is {x} by {y} by {z}";
        .vuid("StandaloneSpirv-DerivativeGroupLinearKHR-10152")
    );
    Ok(())
}
