//! Hints to an optimizer, the clock, and the width of bindless handles.

use spirea_diagnostic::codes;
use spirea_spirv::grammar::{Op, Scope};

use crate::rules::prelude::*;

codes! {
    /// `OpReadClockKHR` names a scope that has no clock.
    ///
    /// Vulkan has a clock for a subgroup and one for the device. OpenCL also has one for a workgroup.
    CLOCK_SCOPE = "clock-scope";
}

pub(super) const fn rule(op: Op) -> Option<Rule> {
    Some(match op {
        Op::AssumeTrueKHR => |inst| inst.operand(0).is(BOOL).done(),
        Op::ExpectKHR => |inst| {
            let result = inst.result_type().is_any(&[INT.or_vector(), BOOL.or_vector()])?;
            inst.operands_from(0).try_for_each(|operand| operand.same_type_as(result).done())
        },
        Op::SamplerImageAddressingModeNV => |inst| {
            let width = inst.word(0);
            ensure!(
                matches!(width, 32 | 64),
                inst.place_of(0),
                OPERAND_KIND,
                "a handle is 32 or 64 bits wide, not {width}"
            );
            Ok(())
        },
        Op::ReadClockKHR => read_clock,
        _ => return None,
    })
}

fn read_clock<'v>(inst: &'v Inst<'v>) -> Result {
    if let Some(scope) = inst.operand(0).scope()? {
        let clocks: &[_] = match inst.cx {
            cx if cx.is_vulkan() => &[Scope::Subgroup, Scope::Device],
            cx if cx.is_opencl() => &[Scope::Subgroup, Scope::Workgroup, Scope::Device],
            _ => Scope::ALL,
        };
        ensure!(clocks.contains(&scope), inst.place_of(0), CLOCK_SCOPE,
            "the scope of a clock is {}, not {scope}", any_of(clocks); .vuid("StandaloneSpirv-OpReadClockKHR-04652"));
    }
    inst.result_type().is_any(&[UINT.bits(64), U32.vector(2)]).done()
}
