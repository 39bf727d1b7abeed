//! The module, which owns every instruction.

use std::ops::{Index, IndexMut};

use hashbrown::HashTable;
use spirea_arena::SmallMap;
use spirea_spirv::grammar::{Decoration, ExtSet, Extension, Op};
use spirea_spirv::{Header, Id};

use super::function::{Function, List};
use super::inst::{Inst, Marks, NoteList};
use super::places::Place;

/// The lists of instructions outside functions, in the order of a module. Names and decorations are in none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Section {
    Capabilities,
    Extensions,
    Imports,
    Models,
    EntryPoints,
    Modes,
    Sources,
    Processes,
    /// Decoration groups, and the instructions that apply them.
    Groups,
    Globals,
    /// Graphs, and non-semantic instructions after the last function.
    Trailer,
}

impl Section {
    pub(crate) const ALL: [Self; 11] = [
        Self::Capabilities,
        Self::Extensions,
        Self::Imports,
        Self::Models,
        Self::EntryPoints,
        Self::Modes,
        Self::Sources,
        Self::Processes,
        Self::Groups,
        Self::Globals,
        Self::Trailer,
    ];
}

/// The position of what no function has numbered. It is past the end of every table.
pub(super) const UNNUMBERED: u32 = u32::MAX;

/// What the capabilities and the execution modes mean for passes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Traits {
    /// Control flow must be structured.
    pub is_shader: bool,
    /// A pointer to a function's variable may be stored, or made from a number.
    pub has_addresses: bool,
    /// No phi may choose a pointer, not even one into `PhysicalStorageBuffer`.
    pub is_logical: bool,
    /// Floats are rounded or flushed in some way of the module's own.
    pub has_float_controls: bool,
    /// No pass may run: an instruction may go on in those after it, or exist only for some values of a constant, or a
    /// vector is too long to be worked on by component.
    pub is_sealed: bool,
    /// Narrow numbers can be computed with, not only stored.
    pub has_int8: bool,
    pub has_int16: bool,
    pub has_float16: bool,
    pub has_sampled_images: bool,
    /// It may have an operand that not every constant or undefined value can be, such as a size to copy.
    pub has_bounded_operands: bool,
    /// The marks that anything has.
    pub marks: Marks,
}

#[derive(Clone, Debug)]
pub(crate) struct Module {
    pub header: Header,
    pub traits: Traits,
    pub functions: Vec<Function>,
    pub(super) sections: [List; Section::ALL.len()],
    /// By id. An instruction that was read has its index in the input, plus one.
    pub(super) insts: Vec<Inst>,
    /// By id. They are apart from the instructions so that they stay in the cache.
    pub(super) positions: Vec<u32>,
    /// By id, what has replaced it, or else itself.
    pub(super) replacements: Vec<Id>,
    /// Each is a name or a decoration, and the rest of its list. The first stands for the empty list.
    pub(super) notes: Vec<(Id, NoteList)>,
    pub(super) places: Vec<Place>,
    pub(super) sets: SmallMap<Id, ExtSet>,
    /// The types and constants that serve wherever an equal one is wanted.
    pub(super) interned: HashTable<Id>,
}

impl Index<Id> for Module {
    type Output = Inst;

    fn index(&self, id: Id) -> &Inst {
        &self.insts[id.0 as usize]
    }
}

impl IndexMut<Id> for Module {
    fn index_mut(&mut self, id: Id) -> &mut Inst {
        &mut self.insts[id.0 as usize]
    }
}

impl Index<Section> for Module {
    type Output = List;

    fn index(&self, section: Section) -> &List {
        &self.sections[section as usize]
    }
}

impl IndexMut<Section> for Module {
    fn index_mut(&mut self, section: Section) -> &mut List {
        &mut self.sections[section as usize]
    }
}

impl Module {
    /// Every id is below this.
    pub(crate) fn id_count(&self) -> usize {
        self.insts.len()
    }

    /// Makes an instruction, which is in no list yet.
    #[inline]
    pub(crate) fn add(&mut self, inst: Inst) -> Id {
        let id = Id(self.insts.len() as u32);
        self.insts.push(inst);
        self.positions.push(UNNUMBERED);
        self.replacements.push(id);
        id
    }

    /// The index of an instruction in the tables of the function that was last [numbered](Function::number), if it was
    /// in that. A label's is the index of its block.
    pub(crate) fn position(&self, id: Id) -> usize {
        self.positions[id.0 as usize] as usize
    }

    pub(crate) fn set_position(&mut self, id: Id, position: usize) {
        self.positions[id.0 as usize] = position as u32;
    }

    pub(crate) fn add_label(&mut self) -> Id {
        self.add(Inst::bare(Op::Label, Id::NONE))
    }

    pub(crate) fn add_global(&mut self, inst: Inst) -> Id {
        let id = self.add(inst);
        self[Section::Globals].push(id);
        id
    }

    /// Marks an instruction to be dropped when its list is next tidied.
    pub(crate) fn remove(&mut self, id: Id) {
        self[id].op = Op::Nop;
    }

    pub(crate) fn remove_extension(&mut self, extension: Extension) {
        for id in self[Section::Extensions].clone() {
            if self[id].op == Op::Extension && self[id].string(0) == extension.name() {
                self.remove(id);
            }
        }
    }

    /// Removes `old`, whose users get `new` when they are next tidied.
    pub(crate) fn replace(&mut self, old: Id, new: Id) {
        let new = self.resolve(new);
        debug_assert_ne!(old, new);
        if self[old].marks.contains(Marks::NON_UNIFORM) {
            self.mark_non_uniform(new);
        }
        self[old].op = Op::Nop;
        self.replacements[old.0 as usize] = new;
    }

    /// Says that a value may differ between invocations, unless it plainly cannot.
    pub(crate) fn mark_non_uniform(&mut self, id: Id) {
        let inst = &self[id];
        let is_uniform = inst.op.is_constant() || inst.op.is_variable() || inst.op == Op::Undef;
        if !is_uniform && !inst.marks.contains(Marks::NON_UNIFORM) {
            self.decorate(id, Decoration::NonUniform);
        }
    }

    /// What stands for `id` after all replacements.
    pub(crate) fn resolve(&self, mut id: Id) -> Id {
        follow(&self.replacements, &mut id);
        id
    }

    /// Puts the replacements in an instruction's operands. Says whether there were any.
    #[inline]
    pub(crate) fn resolve_operands(&mut self, id: Id) -> bool {
        let operands = self.insts[id.0 as usize].ids_mut();
        let replacements = &self.replacements[..];
        operands.fold(false, |has_changed, operand| follow(replacements, operand) | has_changed)
    }

    /// Maps the operands of the instructions from `first` on, each with its position.
    pub(crate) fn map_operands_from(&mut self, first: Id, map: impl Fn(Id, usize) -> Id) {
        for inst in &mut self.insts[first.0 as usize..] {
            inst.ids_mut().for_each(|id| *id = map(*id, self.positions[id.0 as usize] as usize));
        }
    }

    /// Drops what was removed from a list, and puts the replacements in the rest.
    pub(crate) fn tidy(&mut self, list: &mut List) {
        let mut has_removed = false;
        for &id in list.iter() {
            has_removed |= self[id].is_removed();
            self.resolve_operands(id);
        }
        if has_removed {
            list.retain(|&mut id| !self[id].is_removed());
        }
    }

    /// Puts the replacements everywhere, result types too, after types or other globals were replaced.
    pub(crate) fn tidy_all(&mut self) {
        for id in (1..self.id_count() as u32).map(Id) {
            self.resolve_operands(id);
            self[id].ty = self.resolve(self[id].ty);
        }
        self.drop_removed_globals();
    }

    pub(crate) fn drop_removed_globals(&mut self) {
        let insts = &self.insts;
        let is_kept = |id: Id| !insts[id.0 as usize].is_removed();
        self.sections.iter_mut().for_each(|section| section.retain(|&mut id| is_kept(id)));
        self.functions.retain(|function| is_kept(function.id));
    }

    /// Edits one function, which is out of the module meanwhile.
    pub(crate) fn edit<T>(&mut self, index: usize, edit: impl FnOnce(&mut Self, &mut Function) -> T) -> T {
        let mut function = std::mem::take(&mut self.functions[index]);
        let result = edit(self, &mut function);
        self.functions[index] = function;
        result
    }

    /// The set that an `OpExtInstImport` names, if it is a known one.
    pub(crate) fn set(&self, import: Id) -> Option<ExtSet> {
        self.sets.get(import).copied()
    }

    /// The set and the opcode of an extended instruction. Its own operands start at 2.
    #[inline]
    pub(crate) fn extended(&self, inst: &Inst) -> Option<(ExtSet, u32)> {
        let is_extended = matches!(inst.op, Op::ExtInst | Op::ExtInstWithForwardRefsKHR);
        is_extended.then(|| Some((self.set(inst.id(0))?, inst.word(1))))?
    }

    /// The instructions of a section, with their ids.
    pub(crate) fn section(&self, section: Section) -> impl Iterator<Item = (Id, &Inst)> + Clone {
        self[section].iter().map(|&id| (id, &self[id]))
    }
}

/// Moves `id` to the end of its series of replacements. Says whether it moved.
fn follow(replacements: &[Id], id: &mut Id) -> bool {
    let original = *id;
    // The first step takes no branch, and there is seldom a second.
    *id = replacements[id.0 as usize];
    while replacements[id.0 as usize] != *id {
        *id = replacements[id.0 as usize];
    }
    *id != original
}
