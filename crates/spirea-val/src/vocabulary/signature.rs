//! Instructions whose rule is only a list of what they take and give.

use spirea_spirv::analysis::Stages;
use spirea_spirv::grammar::{Op, StorageClass};

use super::pattern::Pattern;
use super::subject::Subject;
use super::{Done, Inst, Result};

/// What one operand, or the result type, must be.
#[derive(Clone, Copy)]
pub(crate) enum Param {
    Unchecked,
    Is(Pattern),
    /// Its type is declared by this instruction.
    Object(Op),
    /// A variable itself, in one of these storage classes.
    VariableIn(&'static [StorageClass]),
    Passes(for<'v> fn(Subject<'v>) -> Result),
}

/// Operands that go together, such as the four that describe a ray.
pub(crate) type Params = &'static [Param];

#[derive(Clone, Copy)]
pub(crate) struct Signature {
    stages: Stages,
    result: Param,
    operands: &'static [Params],
}

/// The signature of an instruction that has no result and may be in any stage.
pub(crate) const fn takes(operands: &'static [Params]) -> Signature {
    Signature { stages: Stages::ALL, result: Param::Unchecked, operands }
}

impl Signature {
    pub(crate) const fn gives(self, result: Param) -> Self {
        Self { result, ..self }
    }

    pub(crate) const fn only_in(self, stages: Stages) -> Self {
        Self { stages, ..self }
    }

    /// Optional operands are checked where they are present.
    pub(crate) fn check<'v>(self, inst: &'v Inst<'v>) -> Result {
        self.result.check(inst.result_type())?;
        let params = self.operands.iter().copied().flatten();
        params.zip(inst.operands_from(0)).try_for_each(|(param, operand)| param.check(operand))?;
        inst.only_in(self.stages)
    }
}

impl Param {
    fn check(self, subject: Subject<'_>) -> Result {
        match self {
            Self::Unchecked => Ok(()),
            Self::Is(pattern) => subject.is(pattern)?.fixed_length().done(),
            Self::Object(op) => subject.declared_by(&[op]).done(),
            Self::VariableIn(classes) => subject.result_of(&[Op::Variable])?.pointer_in(classes).done(),
            Self::Passes(check) => check(subject),
        }
    }
}

/// Declares the `rule` of a family from its `const fn signature(Op) -> Option<Signature>`.
macro_rules! rule_from_signatures {
    ($signature:ident) => {
        pub(super) const fn rule(op: Op) -> Option<Rule> {
            match $signature(op) {
                Some(_) => Some(|inst| $signature(inst.op()).map_or(Ok(()), |signature| signature.check(inst))),
                None => None,
            }
        }
    };
}
pub(crate) use rule_from_signatures;
