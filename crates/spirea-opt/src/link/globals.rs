//! Makes one of the types, constants and variables that several modules declare alike.

use rustc_hash::{FxHashMap, FxHashSet};
use spirea_spirv::Id;
use spirea_spirv::grammar::{Decoration, Op, ShaderDebugOp, StorageClass};

use crate::form::{Inst, Marks, Module, Operand, Operands, Section};

/// The notes of `id` that `is_wanted` accepts, without their target, in an order that does not depend on the module.
fn sorted_notes(module: &Module, id: Id, is_wanted: impl Fn(&Inst) -> bool) -> Vec<Inst> {
    let notes = module.notes(id).map(|note| &module[note]).filter(|note| is_wanted(note));
    let mut notes: Vec<Inst> = notes.map(|note| Inst::new(note.op, Id::NONE, note.operands[1..].to_vec())).collect();
    notes.sort_unstable_by(|a, b| (a.op, &a.operands).cmp(&(b.op, &b.operands)));
    notes
}

/// Pairs of globals that are alike but for their names.
#[derive(Debug, Default)]
pub(super) struct Pairs(FxHashSet<(Id, Id)>);

impl Pairs {
    /// Adds two globals and their parts. Says whether they are alike; if not, the pairs are of no use.
    pub(super) fn add(&mut self, module: &Module, first: Id, second: Id) -> bool {
        let mut pending = vec![(first, second)];
        while let Some((a, b)) = pending.pop() {
            let (a, b) = (module.resolve(a), module.resolve(b));
            // Through a forward pointer a type can hold itself, so a pair that is met again is taken to be alike.
            if a == b || !self.0.insert((a, b)) {
                continue;
            }
            if !have_one_form(&module[a], &module[b], &mut pending) || !have_one_meaning(module, a, b, &mut pending) {
                return false;
            }
        }
        true
    }

    /// Adds what the decorations of two globals name, and says whether those are alike.
    pub(super) fn add_decorations(&mut self, module: &Module, first: Id, second: Id) -> bool {
        let mut parts = Vec::new();
        have_one_meaning(module, first, second, &mut parts) && parts.into_iter().all(|(a, b)| self.add(module, a, b))
    }

    /// Keeps the earlier of each pair.
    pub(super) fn merge(self, module: &mut Module) {
        for (a, b) in self.0 {
            let (a, b) = (module.resolve(a), module.resolve(b));
            if a != b {
                module.replace(a.max(b), a.min(b));
            }
        }
    }
}

/// Whether two instructions differ only in ids, which are added to `parts`.
fn have_one_form(a: &Inst, b: &Inst, parts: &mut Vec<(Id, Id)>) -> bool {
    let are_alike = |pair: (&Operand, &Operand)| matches!(pair, (Operand::Id(_), Operand::Id(_))) || pair.0 == pair.1;
    parts.extend(a.ids().zip(b.ids()).chain([(a.ty, b.ty)]));
    let is_value = a.op.is_variable() || a.op == Op::Function;
    a.op == b.op
        && !is_value
        && a.operands.len() == b.operands.len()
        && a.operands.iter().zip(&b.operands).all(are_alike)
}

/// Whether two globals have the same decorations, linkage aside.
fn have_one_meaning(module: &Module, a: Id, b: Id, parts: &mut Vec<(Id, Id)>) -> bool {
    let counts = |note: &Inst| note.decoration().is_some_and(|(it, _)| it != Decoration::LinkageAttributes);
    let [a, b] = [a, b].map(|id| sorted_notes(module, id, counts));
    a.len() == b.len() && a.iter().zip(&b).all(|(a, b)| have_one_form(a, b, parts))
}

/// Merges the globals that are the same in everything. Two structs with different names stay two, for the host's sake.
pub(super) fn merge(module: &mut Module) {
    let mut firsts = FxHashMap::default();
    let mut declared = FxHashSet::default();
    for id in module[Section::Globals].clone() {
        module.resolve_operands(id);
        module[id].ty = module.resolve(module[id].ty);
        if is_mergeable(module, id) {
            let inst = &module[id];
            let notes = sorted_notes(module, id, |note| !note.is_name() || inst.op == Op::TypeStruct);
            let notes: Vec<(Op, Operands)> = notes.into_iter().map(|note| (note.op, note.operands)).collect();
            let first = *firsts.entry((inst.op, inst.ty, inst.operands.clone(), notes)).or_insert(id);
            if first != id {
                module.replace(id, first);
            }
        }
    }
    // A pointer may have become one that is declared earlier.
    for id in module[Section::Globals].clone() {
        let subject = if module[id].op == Op::TypeForwardPointer { module.resolve(module[id].id(0)) } else { id };
        if !declared.insert(subject) && subject != id {
            module.remove(id);
        }
    }
    module.tidy_all();
    // A logical copy must change the type.
    for id in (1..module.id_count() as u32).map(Id) {
        if module[id].op == Op::CopyLogical && module[id].ty == module[module[id].id(0)].ty {
            module[id].op = Op::CopyObject;
        }
    }
}

fn is_mergeable(module: &Module, id: Id) -> bool {
    use ShaderDebugOp::{DebugSource, DebugSourceContinued};
    use StorageClass::{Input, Output, PushConstant};
    let inst = &module[id];
    match inst.op {
        _ if inst.marks.contains(Marks::LINKED) => false,
        // What the host or another stage sees is the same thing in every module that declares it.
        Op::Variable => {
            module.decoration(id, Decoration::Binding).is_some()
                || matches!(inst.get(0), Some(Input | Output | PushConstant))
        }
        Op::Undef => true,
        // A source's text may go on in the instructions after it, and other non-semantic sets may count repeats.
        Op::ExtInst => module.debug_op(inst).is_some_and(|op| !matches!(op, DebugSource | DebugSourceContinued)),
        op => op.is_type() || op.is_constant(),
    }
}
