//! Barriers.

use spirea_spirv::Version;
use spirea_spirv::analysis::Stages;
use spirea_spirv::grammar::{Op, Scope};

use crate::rules::prelude::*;
use crate::vocabulary::scope::HAVE_WORKGROUPS;

/// The stages that have `OpControlBarrier` before SPIR-V 1.3.
const FIRST_WITH_BARRIERS: Stages = HAVE_WORKGROUPS.or(Stages::KERNEL);

pub(super) const fn rule(op: Op) -> Option<Rule> {
    use Op::*;
    Some(match op {
        ControlBarrier => control_barrier,
        ControlBarrierArriveEXT | ControlBarrierWaitEXT => split_barrier,
        MemoryBarrier => |inst| inst.orders_memory(0),
        NamedBarrierInitialize => |inst| {
            inst.result_type().declared_by(&[TypeNamedBarrier])?;
            inst.operand(0).is(I32).done()
        },
        MemoryNamedBarrier => |inst| {
            inst.operand(0).declared_by(&[TypeNamedBarrier])?;
            inst.orders_memory(1)
        },
        _ => return None,
    })
}

fn control_barrier<'v>(inst: &'v Inst<'v>) -> Result {
    if inst.cx.is_vulkan() && inst.operand(0).scope()? == Some(Scope::Workgroup) {
        inst.feature_only_in(HAVE_WORKGROUPS, "a barrier across the workgroup")
            .vuid("StandaloneSpirv-OpControlBarrier-04682")?;
    }
    inst.operand(0).execution_scope()?;
    inst.orders_memory(1)?;
    if inst.cx.version() < Version::V1_3 {
        inst.feature_only_in(FIRST_WITH_BARRIERS, "before SPIR-V 1.3, `OpControlBarrier`")?;
    }
    Ok(())
}

fn split_barrier<'v>(inst: &'v Inst<'v>) -> Result {
    inst.only_in(Stages::COMPUTE.or(Stages::KERNEL)).vuid("StandaloneSpirv-SplitBarrierEXT-13552")?;
    inst.operand(0).scope()?;
    inst.operand(0).execution_scope().vuid("StandaloneSpirv-OpControlBarrierArriveEXT-13553")?;
    inst.orders_memory(1)
}
