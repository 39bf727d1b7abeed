//! A module in a form that is easy to change.

use std::ops::Range;

use spirea_spirv::grammar::{Category, Class, Op, OperandKind};
use spirea_spirv::{Header, Module};

/// The places of two words in a module's header.
pub(super) const VERSION: usize = 1;
const BOUND: usize = 3;

/// One word of an instruction, with the kind of the operand that starts there.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Word {
    pub kind: Option<OperandKind>,
    pub value: u32,
}

impl Word {
    pub(super) fn is_id(self) -> bool {
        self.kind.is_some_and(|kind| kind.category() == Category::Id)
    }
}

pub(super) fn id(value: u32) -> Word {
    Word { kind: Some(OperandKind::IdRef), value }
}

pub(super) fn literal(value: u32) -> Word {
    Word { kind: Some(OperandKind::LiteralInteger), value }
}

/// A type or a result that an instruction lacks is 0.
#[derive(Clone)]
pub(super) struct Instruction {
    pub op: Op,
    pub ty: u32,
    pub result: u32,
    pub args: Vec<Word>,
}

impl Instruction {
    pub(super) fn new(op: Op, args: impl Into<Vec<Word>>) -> Self {
        Self { op, ty: 0, result: 0, args: args.into() }
    }

    pub(super) fn label(result: u32) -> Self {
        Self { result, ..Self::new(Op::Label, []) }
    }

    pub(super) fn arg(&self, position: usize) -> u32 {
        self.args.get(position).map_or(0, |word| word.value)
    }

    pub(super) fn section(&self) -> Section {
        match self.op {
            Op::Capability => Section::Capabilities,
            Op::Extension => Section::Extensions,
            Op::ExtInstImport => Section::Imports,
            Op::MemoryModel | Op::EntryPoint => Section::EntryPoints,
            Op::ExecutionMode | Op::ExecutionModeId => Section::Modes,
            Op::String | Op::Source | Op::SourceContinued | Op::SourceExtension => Section::Sources,
            Op::Name | Op::MemberName => Section::Names,
            Op::ModuleProcessed => Section::Processes,
            Op::Function => Section::Functions,
            op if op.info().class() == Class::Annotation => Section::Decorations,
            _ => Section::Globals,
        }
    }
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Section {
    Capabilities,
    Extensions,
    Imports,
    EntryPoints,
    Modes,
    Sources,
    Names,
    Processes,
    Decorations,
    Globals,
    Functions,
}

/// A module that follows the grammar, and perhaps no other rule.
#[derive(Clone)]
pub(crate) struct Draft {
    pub(super) header: [u32; Header::WORDS],
    /// All that comes before the first function.
    pub(super) globals: Vec<Instruction>,
    pub(super) code: Vec<Instruction>,
}

impl Draft {
    pub(crate) fn read(bytes: &[u8]) -> Option<Self> {
        let module = Module::from_bytes(bytes).ok()?;
        let instructions = module.instructions().map(|inst| Instruction {
            op: inst.op(),
            ty: inst.type_id().0,
            result: inst.result().0,
            args: inst.kinds().iter().zip(inst.args()).map(|(&kind, &value)| Word { kind, value }).collect(),
        });
        let mut globals: Vec<_> = instructions.collect();
        let code = globals.split_off(globals.iter().position(|it| it.op == Op::Function).unwrap_or(globals.len()));
        Some(Self { header: *module.words().first_chunk()?, globals, code })
    }

    pub(crate) fn bytes(&self) -> Vec<u8> {
        let mut words = self.header.to_vec();
        for Instruction { op, ty, result, args } in self.all() {
            let ids = [*ty, *result].into_iter().filter(|&id| id != 0);
            words.push(((1 + ids.clone().count() + args.len()) as u32) << 16 | op.word());
            words.extend(ids.chain(args.iter().map(|word| word.value)));
        }
        words.into_iter().flat_map(u32::to_le_bytes).collect()
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &Instruction> + Clone {
        self.globals.iter().chain(&self.code)
    }

    pub(super) fn def(&self, id: u32) -> Option<&Instruction> {
        self.all().find(|it| it.result == id && id != 0)
    }

    pub(super) fn fresh_id(&mut self) -> u32 {
        let id = self.header[BOUND];
        self.header[BOUND] = id.wrapping_add(1);
        id
    }

    /// Puts an instruction at the end of its section.
    pub(super) fn declare(&mut self, instruction: Instruction) {
        let end = self.globals.iter().position(|it| it.section() > instruction.section());
        self.globals.insert(end.unwrap_or(self.globals.len()), instruction);
    }

    /// The result of the global that is like this one, which is declared if there is none.
    pub(super) fn intern(&mut self, mut like: Instruction) -> u32 {
        let values = |it: &Instruction| it.args.iter().map(|word| word.value).collect::<Vec<_>>();
        let is_same = |it: &&Instruction| (it.op, it.ty) == (like.op, like.ty) && values(it) == values(&like);
        if let Some(same) = self.globals.iter().find(is_same) {
            return same.result;
        }
        let result = if like.op.info().has_result() { self.fresh_id() } else { 0 };
        like.result = result;
        self.declare(like);
        result
    }

    /// The part of [`Self::code`] that is the function around `at`.
    pub(super) fn function_around(&self, at: usize) -> Range<usize> {
        let start = self.code.iter().take(at + 1).rposition(|it| it.op == Op::Function).unwrap_or(0);
        start..self.code[at..].iter().position(|it| it.op == Op::FunctionEnd).map_or(self.code.len(), |end| at + end)
    }

    /// The globals, and what comes before `at` in its function. Not all of that dominates it.
    pub(super) fn visible_at(&self, at: usize) -> impl Iterator<Item = &Instruction> + Clone {
        self.globals.iter().chain(self.code[self.function_around(at).start..at].iter().skip(1))
    }
}
