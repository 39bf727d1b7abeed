//! Decoration groups.
//!
//! Each target of a group gets notes of its own, so passes need not know of groups. In place of a type, such a note has
//! the instruction that applied the group. That is written in its stead, unless the note is on a copy of its target.

use spirea_spirv::Id;
use spirea_spirv::grammar::Op;

use super::inst::{Inst, Operand, Operands};
use super::module::Module;

impl Inst {
    /// The targets of an instruction that applies a group: each is an id, or an id and a member.
    fn subjects(&self) -> impl Iterator<Item = (Id, &[Operand])> {
        let width = if self.op == Op::GroupDecorate { 1 } else { 2 };
        (1..self.operands.len()).step_by(width).map(move |index| (self.id(index), &self.operands[index..index + width]))
    }
}

impl Module {
    pub(super) fn apply_group(&mut self, id: Id) {
        let application = self[id].clone();
        let decorations: Vec<Id> = self.notes(application.id(0)).filter(|&note| !self[note].is_name()).collect();
        for (target, subject) in application.subjects() {
            for &decoration in &decorations {
                let op = match (application.op, self[decoration].op) {
                    (Op::GroupDecorate, op) => op,
                    (_, Op::DecorateString) => Op::MemberDecorateString,
                    _ => Op::MemberDecorate,
                };
                let operands = subject.iter().chain(&self[decoration].operands[1..]).copied().collect();
                let note = self.add(Inst::with_operands(op, id, operands));
                self.add_note(target, note);
            }
        }
    }

    /// The instruction that applies this note to `target` as part of a group.
    pub(super) fn group_application(&self, note: Id, target: Id) -> Option<Id> {
        Some(self[note].ty).filter(|&application| application != Id::NONE && self[note].id(0) == target)
    }

    /// The operands of an instruction that applies a group, with only some of its targets.
    pub(super) fn group_operands(&self, application: Id, is_target: impl Fn(Id) -> bool) -> Operands {
        let subjects = self[application].subjects().filter(|&(target, _)| is_target(target));
        self[application].operands[..1].iter().chain(subjects.flat_map(|(_, subject)| subject)).copied().collect()
    }
}
