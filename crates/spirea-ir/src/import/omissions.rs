//! Leaves out what a target has refused, so that another attempt finds the next thing that it lacks.
//!
//! A module with omissions is good for nothing but that.

use rustc_hash::FxHashSet;
use spirea_diagnostic::Diagnostic;
use spirea_spirv::grammar::Op as Spv;
use spirea_spirv::{Id, Inst as SpvInst, Program};

use super::Importer;
use crate::refusal::UNSUPPORTED_INSTRUCTION;
use crate::{Effects, Op, Result, Scalar, Type, Value, Values};

/// What instructions share that are refused for the same reason, so that one attempt does for them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Likeness {
    /// One declaration, by its index.
    Declaration(u32),
    /// A kind of decoration, by its number.
    Decoration(u32),
    /// A function's signature, and the calls of it.
    Function(Id),
    Operation {
        name: &'static str,
        operand_count: usize,
        variable: Id,
    },
}

#[derive(Debug, Default)]
pub struct Omissions(FxHashSet<Likeness>);

impl Omissions {
    /// Adds the instruction at `index`, and those like it.
    pub fn add(&mut self, spirv: &Program<'_>, index: u32) {
        self.0.insert(likeness(spirv, spirv.inst(index)));
    }

    pub fn covers(&self, spirv: &Program<'_>, index: u32) -> bool {
        !self.is_empty() && self.has_likeness_of(spirv, index)
    }

    #[cold]
    fn has_likeness_of(&self, spirv: &Program<'_>, index: u32) -> bool {
        self.0.contains(&likeness(spirv, spirv.inst(index)))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

fn likeness(spirv: &Program<'_>, inst: SpvInst<'_>) -> Likeness {
    match (inst.op(), spirv.functions.containing(inst.index())) {
        (Spv::Decorate, _) => Likeness::Decoration(inst.word(1)),
        (Spv::Variable, _) | (_, None) => Likeness::Declaration(inst.index()),
        (Spv::Function | Spv::FunctionParameter | Spv::FunctionEnd, Some(function)) => Likeness::Function(function.id),
        (Spv::FunctionCall, _) => Likeness::Function(inst.id(0)),
        _ => {
            Likeness::Operation { name: inst.name(), operand_count: inst.args().len(), variable: variable(spirv, inst) }
        }
    }
}

/// The variable behind the first operand, if it is close behind.
fn variable(spirv: &Program<'_>, inst: SpvInst<'_>) -> Id {
    const MAX_STEPS: usize = 8;
    let leads_on = |op| matches!(op, Spv::AccessChain | Spv::Load | Spv::SampledImage | Spv::Image | Spv::CopyObject);
    let sources = std::iter::successors(spirv.def(inst.id(0)), |it| spirv.def(it.id(0)).filter(|_| leads_on(it.op())));
    sources.take(MAX_STEPS).find(|it| it.op() == Spv::Variable).map_or(Id::NONE, SpvInst::result)
}

impl Importer<'_> {
    pub(super) fn is_omitted(&self, index: u32) -> bool {
        self.options.omissions.covers(self.spirv, index)
    }

    pub(super) fn check_not_omitted(&self, inst: SpvInst<'_>) -> Result {
        if self.is_omitted(inst.index()) {
            return Err(self.m.refuse(UNSUPPORTED_INSTRUCTION, "the instruction is left out").at(inst));
        }
        Ok(())
    }

    /// Whether `error` only follows from an omission.
    pub(super) fn is_expected(&self, error: &Diagnostic) -> bool {
        error.instruction().is_some_and(|index| self.is_omitted(index))
    }

    pub(super) fn instruction_or_stand_in(&mut self, inst: SpvInst<'_>) -> Result {
        let first_built = self.m.pending.len();
        match self.check_not_omitted(inst).and_then(|()| self.instruction(inst)) {
            Err(error) if self.is_expected(&error) => {
                self.m.pending.truncate(first_built);
                self.stand_in(inst, error);
                Ok(())
            }
            outcome => outcome,
        }
    }

    /// Keeps the operands of `inst` in use, and gives it a result if that is an ordinary number. Whatever uses any other
    /// result fails in its turn.
    fn stand_in(&mut self, inst: SpvInst<'_>, error: Diagnostic) {
        self.m.origin = inst.index();
        let known = inst.id_operands().filter_map(|(_, id)| self.known[id].value.get());
        let operands: Values = known.filter(|&it| inst.op() != Spv::Phi && !self.m.op(it).floats()).collect();
        self.m.call_intrinsic("omitted", Effects::WRITES, Type::Void, &operands);
        let is_ordinary = |ty: &Type| matches!(ty.scalar(), Some(Scalar::BOOL | Scalar { bits: 32, .. }));
        match self.ty(inst.type_id()).ok().filter(is_ordinary) {
            Some(ty) => {
                let zero = self.m.zero(ty);
                self.known[inst.result()].value = self.m.emit(Op::Let, ty, &[zero]);
            }
            None if inst.result() == Id::NONE => {}
            None => {
                self.known[inst.result()].value = Value::NONE;
                self.failed.insert(inst.result(), error);
            }
        }
    }
}
