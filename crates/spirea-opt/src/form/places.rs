//! Where in the source each instruction comes from.

use spirea_spirv::Id;
use spirea_spirv::grammar::{ExtSet, Op, ShaderDebugOp};

use super::inst::{Inst, PlaceId};
use super::module::{Module, Section};

/// The instructions whose effect covers an instruction. Each may be [`Id::NONE`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Place {
    /// An `OpLine`.
    pub line: Id,
    /// A `DebugLine`.
    pub debug_line: Id,
    /// A `DebugScope`.
    pub scope: Id,
}

impl Module {
    pub(crate) fn has_places(&self) -> bool {
        self.places.len() > 1
    }

    pub(crate) fn place(&self, id: Id) -> Place {
        self.places[self[id].place.0 as usize]
    }

    pub(crate) fn set_place(&mut self, id: Id, place: Place) {
        self[id].place = self.add_place(place);
    }

    pub(super) fn add_place(&mut self, place: Place) -> PlaceId {
        if place == Place::default() {
            return PlaceId::default();
        }
        if self.places.last() != Some(&place) {
            self.places.push(place);
        }
        PlaceId(self.places.len() as u32 - 1)
    }

    pub(crate) fn places_mut(&mut self) -> &mut [Place] {
        &mut self.places
    }

    /// Which instruction of NonSemantic.Shader.DebugInfo.100 this is.
    pub(crate) fn debug_op(&self, inst: &Inst) -> Option<ShaderDebugOp> {
        match self.extended(inst)? {
            (ExtSet::ShaderDebug, opcode) => ShaderDebugOp::from_word(opcode),
            _ => None,
        }
    }

    /// Whether this only tells a debugger about a variable or a function. It keeps nothing alive.
    pub(crate) fn is_debug_note(&self, inst: &Inst) -> bool {
        use ShaderDebugOp::{DebugDeclare, DebugFunctionDefinition, DebugValue};
        matches!(self.debug_op(inst), Some(DebugDeclare | DebugValue | DebugFunctionDefinition))
    }

    pub(crate) fn is_function_definition(&self, inst: &Inst) -> bool {
        self.debug_op(inst) == Some(ShaderDebugOp::DebugFunctionDefinition)
    }

    pub(crate) fn has_debug_symbols(&self) -> bool {
        self[Section::Imports].iter().any(|&id| self.set(id) == Some(ExtSet::ShaderDebug))
    }

    /// Whether the module imports a set of debug information whose scopes are not followed, and so cannot be inlined.
    pub(crate) fn has_older_debug_info(&self) -> bool {
        self[Section::Imports].iter().any(|&id| matches!(self.set(id), Some(ExtSet::DebugInfo | ExtSet::OpenClDebug)))
    }

    /// The variable that a `DebugDeclare` describes.
    pub(crate) fn declared_variable(&self, inst: &Inst) -> Option<Id> {
        (self.debug_op(inst) == Some(ShaderDebugOp::DebugDeclare)).then(|| inst.id(Self::DEBUG_SUBJECT))
    }

    /// The `DebugInlinedAt` of each inlined call that an instruction is in, innermost first, and then [`Id::NONE`].
    pub(crate) fn frames(&self, id: Id) -> impl Iterator<Item = Id> {
        let innermost = self[self.place(id).scope].id(Self::SCOPE_INLINED_AT);
        std::iter::successors(Some(innermost), |&site| {
            (site != Id::NONE).then(|| self[site].id(Self::INLINED_AT_OUTER))
        })
    }

    pub(crate) const SCOPE_INLINED_AT: usize = 3;
    pub(crate) const INLINED_AT_OUTER: usize = 4;

    /// The operand of a debug note that is its variable, its value or its function.
    pub(crate) const DEBUG_SUBJECT: usize = 3;

    /// Tells a debugger that some global variables are optimised out.
    pub(crate) fn forget_debug_globals(&mut self, is_gone: impl Fn(Id) -> bool) {
        let is_stale = |inst: &Inst| {
            self.debug_op(inst) == Some(ShaderDebugOp::DebugGlobalVariable) && is_gone(inst.id(Self::DEBUG_GLOBAL))
        };
        let stale: Vec<Id> = self.section(Section::Globals).filter(|(_, inst)| is_stale(inst)).map(|it| it.0).collect();
        let Some(&first) = stale.first() else { return };
        let operands = [self[first].operands[0], ShaderDebugOp::DebugInfoNone.word().into()];
        let none = self.add(Inst::new(Op::ExtInst, self[first].ty, operands));
        let at = self[Section::Globals].iter().take_while(|&&id| id != first).count();
        self[Section::Globals].insert(at, none);
        stale.into_iter().for_each(|id| self[id].operands[Self::DEBUG_GLOBAL] = none.into());
    }

    /// The operand of a `DebugGlobalVariable` that is its variable.
    pub(crate) const DEBUG_GLOBAL: usize = 9;
}
