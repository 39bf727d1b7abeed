//! The instructions that the operands of a describing instruction must come from, as data.

use spirea_spirv::Inst as Raw;
use spirea_spirv::analysis::Form;
use spirea_spirv::grammar::{Op, OperandKind};

use super::signature::FIRST;
use crate::rules::prelude::*;

/// What an operand must refer to.
#[derive(Clone, Copy)]
pub(super) struct Reference {
    /// Finishes "… must be".
    pub wanted: &'static str,
    /// Is given the instruction that has the operand, and the one that defines it.
    pub holds: fn(&Inst<'_>, Raw<'_>) -> bool,
}

pub(super) const ANY: Reference = Reference { wanted: "anything", holds: |_, _| true };
pub(super) const STRING: Reference = Reference { wanted: "an `OpString`", holds: |_, it| it.op() == Op::String };
/// Where a set has a literal in this place, there is nothing to check.
pub(super) const NUMBER: Reference = Reference {
    wanted: "a 32-bit unsigned `OpConstant`",
    holds: |user, it| it.op() == Op::Constant && U32.matches(user.cx.ty(it.type_id())),
};

/// Checks that `inst` gives nothing, and has the operands `first` and then rounds of `repeated`.
pub(super) fn check<'v>(inst: &'v Inst<'v>, first: &[Reference], repeated: &[Reference]) -> Result {
    gives_nothing(inst)?;
    let references = first.iter().chain(repeated.iter().cycle());
    (FIRST..inst.args().len()).zip(references).try_for_each(|(position, reference)| reference.check(inst, position))
}

pub(super) fn gives_nothing<'v>(inst: &'v Inst<'v>) -> Result {
    let result = inst.result_type();
    result.must(result.form() == Form::Void, "be void").done()
}

impl Reference {
    pub(super) fn check<'v>(&self, inst: &'v Inst<'v>, position: usize) -> Result {
        if inst.kinds()[position] != Some(OperandKind::IdRef) {
            return Ok(());
        }
        let operand = inst.operand(position);
        operand.require_id(operand.source().is_some_and(|source| (self.holds)(inst, source)), self.wanted).done()
    }
}
