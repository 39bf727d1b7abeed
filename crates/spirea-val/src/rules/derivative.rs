//! Derivatives, which compare the values of neighbouring invocations.

use spirea_diagnostic::codes;
use spirea_spirv::analysis::Stages;
use spirea_spirv::grammar::{ExecutionMode, Extension, Op};

use crate::rules::prelude::*;

codes! {
    /// A compute, task or mesh shader takes a derivative without saying which invocations are neighbours.
    ///
    /// Sampling with an implicit level of detail and `OpImageQueryLod` take derivatives too. Outside fragment shaders
    /// the entry point needs the `DerivativeGroupQuadsKHR` or the `DerivativeGroupLinearKHR` execution mode.
    DERIVATIVE_GROUP = "derivative-group";
}

const GROUPED: Stages = Stages::COMPUTE.or(Stages::TASK_EXT).or(Stages::MESH_EXT);
const WITH_DERIVATIVES: Stages = Stages::FRAGMENT.or(GROUPED);
const GROUPINGS: [ExecutionMode; 2] = [ExecutionMode::DerivativeGroupQuadsKHR, ExecutionMode::DerivativeGroupLinearKHR];

pub(super) const fn rule(op: Op) -> Option<Rule> {
    use Op::*;
    match op {
        DPdx | DPdy | Fwidth | DPdxFine | DPdyFine | FwidthFine | DPdxCoarse | DPdyCoarse | FwidthCoarse => {
            Some(derivative)
        }
        _ => None,
    }
}

fn derivative<'v>(inst: &'v Inst<'v>) -> Result {
    let has_halves = inst.cx.has_extension(Extension::SPV_AMD_gpu_shader_half_float);
    let result = inst.result_type().is(if has_halves { F32.bits(16) } else { F32 }.or_vector())?;
    inst.operand(0).same_type_as(result)?;
    // Of the two extensions for derivatives in workgroups, only the later one asks these instructions for a mode.
    match inst.cx.has_extension(Extension::SPV_KHR_compute_shader_derivatives) {
        true => has_neighbours(inst),
        false => inst.only_in(WITH_DERIVATIVES),
    }
}

/// Every entry point that reaches `inst` runs its invocations in groups that a derivative can be taken over.
pub(super) fn has_neighbours(inst: &Inst<'_>) -> Result {
    inst.only_in(WITH_DERIVATIVES)?;
    if !inst.stages().intersects(GROUPED) {
        return Ok(());
    }
    inst.for_each_entry_point(|entry| {
        let is_grouped = !GROUPED.contains(entry.model) || GROUPINGS.iter().any(|&mode| entry.has_mode(mode));
        ensure!(is_grouped, inst, DERIVATIVE_GROUP,
            "`{}` takes a derivative, but the {} entry point has no derivative groups", inst.name(), entry.model;
            .help(format_args!("give it the {} execution mode", any_of(&GROUPINGS))));
        Ok(())
    })
}
