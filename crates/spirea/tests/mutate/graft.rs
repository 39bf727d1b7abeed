//! The changes that take something from another module.

use std::collections::HashMap;

use spirea_spirv::Version;
use spirea_spirv::grammar::{Op, StorageClass};

use super::draft::{Instruction, Section, VERSION, id};
use super::{Mutator, pick};

/// The most instructions that one graft brings along.
const MAX_COPIES: usize = 40;

/// Where a graft goes, and what each id of the donor has become.
struct Graft {
    at: usize,
    ids: HashMap<u32, u32>,
}

impl Mutator<'_> {
    /// Copies a decoration or an execution mode, and gives it a target like the one that it had.
    pub(super) fn borrow_annotation(&mut self) -> Option<()> {
        let is_annotation = |it: &&Instruction| matches!(it.section(), Section::Modes | Section::Decorations);
        let mut copy = pick(self.rng, self.donor.globals.iter().filter(is_annotation))?.clone();
        let target = self.donor.def(copy.arg(0))?.op;
        copy.args.first_mut()?.value = pick(self.rng, self.draft.all().filter(|it| it.op == target))?.result;
        self.draft.declare(copy);
        self.borrow_features();
        Some(())
    }

    /// Copies an instruction of a block, with the types, variables and values that it needs.
    pub(super) fn graft(&mut self) -> Option<()> {
        let is_movable = |it: &&Instruction| !it.op.is_terminator() && !is_tied_to_its_place(it.op);
        let chosen = pick(self.rng, self.donor.code.iter().filter(is_movable))?;
        let mut graft = Graft { at: self.pick_gap()?, ids: HashMap::new() };
        self.copy(chosen, &mut graft)?;
        self.find_a_use(graft.at.checked_sub(1)?);
        self.borrow_features();
        Some(())
    }

    fn borrow_features(&mut self) {
        for feature in self.donor.globals.iter().filter(|it| it.section() <= Section::Extensions) {
            self.draft.intern(feature.clone());
        }
    }

    /// What stands for one of the donor's ids: a value that is here already, or else a copy.
    fn import(&mut self, old: u32, graft: &mut Graft) -> Option<u32> {
        if let Some(&new) = graft.ids.get(&old) {
            return Some(new);
        }
        (graft.ids.len() < MAX_COPIES).then_some(())?;
        // This ends a cycle.
        graft.ids.insert(old, 0);
        let def = self.donor.def(old)?;
        let mut known = None;
        if def.ty != 0 && !def.op.is_constant() {
            let ty = self.import(def.ty, graft)?;
            known = match is_tied_to_its_place(def.op) {
                true => Some(self.value(ty, graft.at)?),
                false => pick(self.rng, self.draft.visible_at(graft.at).filter(|it| it.ty == ty))
                    .map(|it| it.result)
                    .filter(|_| self.rng.bool()),
            };
        }
        let new = known.or_else(|| self.copy(def, graft))?;
        graft.ids.insert(old, new);
        Some(new)
    }

    fn copy(&mut self, original: &Instruction, graft: &mut Graft) -> Option<u32> {
        let mut copy = original.clone();
        if copy.ty != 0 {
            copy.ty = self.import(copy.ty, graft)?;
        }
        for word in copy.args.iter_mut().filter(|word| word.is_id()) {
            word.value = self.import(word.value, graft)?;
        }
        let decorates = |it: &&Instruction| it.section() == Section::Decorations && it.arg(0) == original.result;
        let decorations = self.donor.globals.iter().filter(decorates);
        let is_global = self.donor.globals.iter().any(|it| std::ptr::eq(it, original));
        if is_global && copy.op != Op::Variable && decorations.clone().next().is_none() {
            return Some(self.draft.intern(copy));
        }
        let result = if copy.result == 0 { 0 } else { self.draft.fresh_id() };
        copy.result = result;
        for mut decoration in decorations.cloned() {
            decoration.args.first_mut()?.value = result;
            self.draft.declare(decoration);
        }
        if is_global {
            self.list_in_interfaces(&copy);
            self.draft.declare(copy);
            return Some(result);
        }
        let first_block = self.draft.function_around(graft.at).find(|&at| self.draft.code[at].op == Op::Label)?;
        self.draft.code.insert(if copy.op == Op::Variable { first_block + 1 } else { graft.at }, copy);
        graft.at += 1;
        Some(result)
    }

    fn list_in_interfaces(&mut self, global: &Instruction) {
        let is_varying =
            matches!(StorageClass::from_word(global.arg(0)), Some(StorageClass::Input | StorageClass::Output));
        if global.op == Op::Variable && (is_varying || Version(self.draft.header[VERSION]) >= Version::V1_4) {
            let entry_points = self.draft.globals.iter_mut().filter(|it| it.op == Op::EntryPoint);
            entry_points.for_each(|it| it.args.push(id(global.result)));
        }
    }
}

fn is_tied_to_its_place(op: Op) -> bool {
    use Op::*;
    matches!(op, Function | FunctionParameter | FunctionEnd | FunctionCall | Label | Phi | SelectionMerge | LoopMerge)
}
