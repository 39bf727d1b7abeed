//! The `FPFastMathDefault` execution mode, and the older controls that it shuts out.

use spirea_spirv::Id;
use spirea_spirv::analysis::EntryPoint;
use spirea_spirv::grammar::{Capability, Decoration, ExecutionMode, FPFastMathMode};

use super::{FAST_MATH_DEFAULT, MODE_OPERAND, conflict};
use crate::rules::prelude::*;

pub(super) fn default_mode<'v>(inst: &'v Inst<'v>, entry: &EntryPoint) -> Result {
    inst.type_operand(2).and_then(|ty| ty.is(FLOAT)).code(MODE_OPERAND)?;
    let operand = inst.operand(3);
    let value = inst.cx.constant_u32(inst.id(3));
    operand.require_id(value.is_some(), "a 32-bit integer that specialization cannot change").code(MODE_OPERAND)?;

    let flags = FPFastMathMode::from_bits_retain(value.unwrap_or_default());
    let unknown = flags.bits() >> (FPFastMathMode::all().bits().ilog2() + 1);
    ensure!(unknown == 0, operand, MODE_OPERAND, "{:#x} is not a mask of FPFastMathMode flags", flags.bits());
    ensure!(
        !flags.contains(FPFastMathMode::Fast),
        operand,
        FAST_MATH_DEFAULT,
        "the flags of FPFastMathDefault cannot include Fast"
    );
    ensure!(
        !flags.contains(FPFastMathMode::AllowTransform)
            || flags.contains(FPFastMathMode::AllowContract | FPFastMathMode::AllowReassoc),
        operand,
        MODE_OPERAND,
        "the flag AllowTransform needs both AllowContract and AllowReassoc beside it"
    );

    let is_older = |mode| matches!(mode, ExecutionMode::ContractionOff | ExecutionMode::SignedZeroInfNanPreserve);
    let older = entry.modes.iter().find(|it| is_older(it.0));
    older.map_or(Ok(()), |&older| Err(conflict(inst, (ExecutionMode::FPFastMathDefault, inst.index()), older)))
}

/// No entry point with the mode reaches a result that has an older control, or a constant computed from one.
pub(super) fn check_decorations<'v>(cx: &'v Context<'v>, errors: &mut Errors<'v>) {
    let has_default = |entry: &EntryPoint| entry.has_mode(ExecutionMode::FPFastMathDefault);
    if !cx.has(Capability::FloatControls2) || !cx.entry_points.iter().any(has_default) {
        return;
    }
    let mut inherited = cx.id_map::<Option<&str>>();
    for inst in cx.instructions().filter(|inst| inst.result() != Id::NONE) {
        let control = older_control(cx, inst.result()).or_else(|| inst.id_operands().find_map(|it| inherited[it.1]));
        let Some(control) = control else { continue };
        let inst = cx.at(inst.index());
        if inst.function.is_none() {
            inherited[inst.result()] = Some(control);
        }
        errors.check(inst.for_each_entry_point(|entry| {
            ensure!(
                !has_default(entry),
                &inst,
                FAST_MATH_DEFAULT,
                "an entry point with FPFastMathDefault cannot use {control}";
                .help("decorate with FPFastMathMode and exactly the flags that are wanted")
            );
            Ok(())
        }));
    }
}

fn older_control(cx: &Context<'_>, id: Id) -> Option<&'static str> {
    cx.decorations.of(id).iter().find_map(|it| match it.kind {
        Decoration::NoContraction => Some("NoContraction"),
        Decoration::FPFastMathMode if it.value & FPFastMathMode::Fast.bits() != 0 => Some("the flag Fast"),
        _ => None,
    })
}
