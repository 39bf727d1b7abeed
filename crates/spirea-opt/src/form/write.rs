//! From the form to words.

use rustc_hash::FxHashSet;
use spirea_spirv::grammar::{Op, ShaderDebugOp};
use spirea_spirv::{Header, Id, MAGIC, Program, by_opcode};

use super::function::{Block, Function};
use super::inst::{Inst, NoteList, Operand};
use super::module::{Module, Section};
use super::places::Place;

/// The numbers that ids get.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Numbering<'p> {
    /// From 1 on, with no gaps.
    Compact,
    /// Those of the program that was read, and then new ones.
    Of(&'p Program<'p>),
}

impl Module {
    pub(crate) fn write(&self, numbering: Numbering<'_>) -> Vec<u32> {
        let mut numbers = Numbers { given: vec![0; self.id_count()], bound: 1 };
        if let Numbering::Of(program) = numbering {
            numbers.given[1..].iter_mut().zip(program.instructions()).for_each(|(it, inst)| *it = inst.result().0);
            numbers.bound = self.header.bound;
        }
        let words = Vec::with_capacity(4 * self.id_count());
        let mut writer = Writer { module: self, words, numbers, place: Place::default() };
        writer.module();
        let Header { version, generator, schema, .. } = self.header;
        writer.words[..Header::WORDS].copy_from_slice(&[MAGIC, version.0, generator, writer.numbers.bound, schema]);
        writer.words
    }

    /// Each name and decoration with its target, in the order in which they were read or made.
    fn all_notes(&self) -> Vec<(Id, Id)> {
        // Each pair is one number, which sorts fastest.
        let mut all = Vec::with_capacity(self.notes.len());
        let mut gather = |target: Id| {
            if self[target].notes != NoteList::default() {
                self.notes(target).for_each(|note| all.push(u64::from(note.0) << 32 | u64::from(target.0)));
            }
        };
        self.sections.iter().flatten().copied().for_each(&mut gather);
        for function in &self.functions {
            function.leading.iter().chain([&function.id]).copied().for_each(&mut gather);
            function.blocks.iter().for_each(|block| gather(block.label));
            function.for_each(&mut gather);
        }
        all.sort_unstable();
        all.into_iter().map(|pair| (Id((pair >> 32) as u32), Id(pair as u32))).collect()
    }
}

struct Writer<'m> {
    module: &'m Module,
    words: Vec<u32>,
    numbers: Numbers,
    /// What is in effect for the next instruction.
    place: Place,
}

impl Writer<'_> {
    fn module(&mut self) {
        let module = self.module;
        let mut notes = module.all_notes();
        let mut grouped = FxHashSet::default();
        if !module[Section::Groups].is_empty() {
            notes.retain(|&(note, target)| {
                module.group_application(note, target).map(|it| grouped.insert((it, target))).is_none()
            });
        }
        self.words.extend([0; Header::WORDS]);
        for section in Section::ALL {
            match section {
                Section::Processes => self.notes(notes.iter().filter(|(note, _)| module[*note].is_name())),
                Section::Groups => self.notes(notes.iter().filter(|(note, _)| !module[*note].is_name())),
                Section::Trailer => module.functions.iter().for_each(|function| self.function(function)),
                _ => {}
            }
            for (id, inst) in module.section(section) {
                if section == Section::Groups && inst.op != Op::DecorationGroup {
                    let operands = module.group_operands(id, |target| grouped.contains(&(id, target)));
                    self.inst(&Inst::with_operands(inst.op, Id::NONE, operands), id);
                } else {
                    self.placed(id);
                }
            }
        }
    }

    fn notes<'n>(&mut self, notes: impl Iterator<Item = &'n (Id, Id)>) {
        for &(note, target) in notes {
            let inst = &self.module[note];
            self.emit(inst.op, [target], &inst.operands[1..]);
        }
    }

    fn function(&mut self, function: &Function) {
        function.leading.iter().chain([&function.id]).chain(&function.parameters).for_each(|&id| self.placed(id));
        function.prologue.iter().for_each(|&id| self.placed(id));
        for (index, block) in function.blocks.iter().enumerate() {
            self.block(block, if index == 0 { &function.variables } else { &[] });
        }
        self.inst(&Inst::bare(Op::FunctionEnd, Id::NONE), Id::NONE);
    }

    fn block(&mut self, block: &Block, variables: &[Id]) {
        [&block.label]
            .into_iter()
            .chain(variables)
            .chain(&block.phis)
            .chain(&block.body)
            .for_each(|&id| self.placed(id));
        // Nothing may stand between a merge instruction and its branch.
        self.move_to(block.terminator);
        block.merge.iter().chain([&block.terminator]).for_each(|&id| self.inst(&self.module[id], id));
        self.place = Place::default();
    }

    fn placed(&mut self, id: Id) {
        self.move_to(id);
        self.inst(&self.module[id], id);
    }

    /// Writes what gives the next instruction the place of `id`.
    #[inline]
    fn move_to(&mut self, id: Id) {
        if self.module.has_places() {
            self.change_place(self.module.place(id));
        }
    }

    fn change_place(&mut self, place: Place) {
        let old = std::mem::replace(&mut self.place, place);
        self.change(old.scope, place.scope, ShaderDebugOp::DebugNoScope);
        self.change(old.debug_line, place.debug_line, ShaderDebugOp::DebugNoLine);
        match place.line {
            line if line == old.line => {}
            Id::NONE => self.inst(&Inst::bare(Op::NoLine, Id::NONE), Id::NONE),
            line => self.inst(&self.module[line], Id::NONE),
        }
    }

    /// Ends the effect of one debug instruction, and starts that of another.
    fn change(&mut self, old: Id, new: Id, end: ShaderDebugOp) {
        if new == old {
            return;
        }
        match (new, &self.module[old]) {
            (Id::NONE, old) => self.inst(&Inst::new(old.op, old.ty, [old.operands[0], end.word().into()]), new),
            _ => self.inst(&self.module[new], new),
        }
        // It may be written again, with another result.
        self.numbers.forget(new);
    }

    fn inst(&mut self, inst: &Inst, id: Id) {
        static HAS_RESULT: [bool; Op::ALL.len()] = by_opcode!(|op| op.info().has_result());
        let operands = inst.list();
        match (inst.ty, HAS_RESULT[inst.op as usize]) {
            (Id::NONE, false) => self.emit(inst.op, [], operands),
            (Id::NONE, true) => self.emit(inst.op, [id], operands),
            (ty, _) => self.emit(inst.op, [ty, id], operands),
        }
    }

    #[inline(always)]
    fn emit<const N: usize>(&mut self, op: Op, ids: [Id; N], operands: &[Operand]) {
        let length = 1 + N + operands.len();
        let mut head = [(length as u32) << 16 | op.word(); 3];
        head[1..=N].copy_from_slice(&ids.map(|id| self.numbers.of(id)));
        self.words.extend_from_slice(&head[..=N]);
        self.words.extend(operands.iter().map(|&operand| match operand {
            Operand::Id(id) => self.numbers.of(id),
            Operand::Word(word) => word,
        }));
    }
}

struct Numbers {
    /// By id, and 0 until it is first mentioned.
    given: Vec<u32>,
    bound: u32,
}

impl Numbers {
    fn of(&mut self, id: Id) -> u32 {
        let number = &mut self.given[id.0 as usize];
        if *number == 0 {
            *number = self.bound;
            self.bound += 1;
        }
        *number
    }

    fn forget(&mut self, id: Id) {
        self.given[id.0 as usize] = 0;
    }
}
