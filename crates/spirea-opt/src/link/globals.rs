//! Merges the types, constants and variables that several modules declare alike.

use rustc_hash::{FxHashMap, FxHashSet};
use spirea_spirv::Id;
use spirea_spirv::grammar::{Decoration, Op, StorageClass};

use crate::form::{Marks, Module, Operand, Operands, Section};

/// An instruction without its result and its names.
#[derive(PartialEq, Eq, Hash)]
struct Shape {
    op: Op,
    ty: Id,
    operands: Operands,
    decorations: Vec<Operands>,
}

impl Shape {
    /// `class` says what an id stands for.
    fn of(module: &Module, id: Id, class: impl Fn(Id) -> Id) -> Self {
        let classify = |operands: &[Operand]| -> Operands {
            operands.iter().map(|&it| if let Operand::Id(id) = it { class(id).into() } else { it }).collect()
        };
        let notes = module.notes(id).map(|note| &module[note]).filter(|note| !note.is_name());
        let mut decorations: Vec<Operands> = notes.map(|note| classify(&note.operands[1..])).collect();
        decorations.sort_unstable();
        Self { op: module[id].op, ty: class(module[id].ty), operands: classify(&module[id].operands), decorations }
    }
}

pub(super) fn merge(module: &mut Module) {
    let globals = module[Section::Globals].clone();
    let candidates: Vec<Id> = globals.iter().copied().filter(|&id| is_mergeable(module, id)).collect();
    let firsts = classes(module, &candidates);
    candidates.iter().filter(|&id| firsts[id] != *id).for_each(|id| module.replace(*id, firsts[id]));
    let mut declared = FxHashSet::default();
    for id in globals {
        let subject = if module[id].op == Op::TypeForwardPointer { module.resolve(module[id].id(0)) } else { id };
        if !declared.insert(subject) && subject != id {
            module.remove(id);
        }
    }
    module.tidy_all();
}

/// The first candidate that is equal to each.
///
/// Through a forward pointer a type can hold itself. Such pointers start as all equal, and are told apart until nothing
/// changes. A module without them takes one round.
fn classes(module: &Module, candidates: &[Id]) -> FxHashMap<Id, Id> {
    let forward = module.section(Section::Globals).filter(|(_, inst)| inst.op == Op::TypeForwardPointer);
    let mut firsts: FxHashMap<Id, Id> = forward.map(|(_, inst)| (inst.id(0), Id::NONE)).collect();
    let pointers: Vec<Id> = firsts.keys().copied().collect();
    loop {
        let assumed: Vec<Id> = pointers.iter().map(|pointer| firsts[pointer]).collect();
        let mut next = firsts.clone();
        let mut shapes = FxHashMap::default();
        for &id in candidates {
            // Within a round a forward pointer keeps one class, whether it is used before or after it is defined.
            let class = |id: Id| firsts.get(&id).copied().unwrap_or(id);
            let first = *shapes.entry(Shape::of(module, id, class)).or_insert(id);
            next.insert(id, first);
            if pointers.is_empty() || module[id].op != Op::TypePointer || !pointers.contains(&id) {
                firsts.insert(id, first);
            }
        }
        firsts = next;
        if pointers.iter().map(|pointer| firsts[pointer]).eq(assumed) {
            return firsts;
        }
    }
}

fn is_mergeable(module: &Module, id: Id) -> bool {
    use StorageClass::{Input, Output, PushConstant};
    let inst = &module[id];
    let has = |decoration| module.decoration(id, decoration).is_some();
    match inst.op {
        _ if inst.marks.contains(Marks::LINKED) => false,
        // What the host or another stage sees is the same thing in every module that declares it.
        Op::Variable => has(Decoration::Binding) || matches!(inst.get(0), Some(Input | Output | PushConstant)),
        Op::TypeForwardPointer => false,
        Op::Undef => true,
        // Debug information that is alike describes the same thing, but other non-semantic sets may count repeats.
        Op::ExtInst => module.debug_op(inst).is_some_and(|op| !is_source_text(op)),
        op => op.is_type() || op.is_constant(),
    }
}

/// A source's text may go on in the instructions after it.
fn is_source_text(op: spirea_spirv::grammar::ShaderDebugOp) -> bool {
    use spirea_spirv::grammar::ShaderDebugOp::{DebugSource, DebugSourceContinued};
    matches!(op, DebugSource | DebugSourceContinued)
}
