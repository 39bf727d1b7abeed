//! Writes the parts of an instruction as assembly.

use spirea_spirv::grammar::{self, Category, ExtSet, Op, OperandKind};
use spirea_spirv::{Id, Inst, Operand, literal_string};

use crate::names::Names;
use crate::number::{NumberType, write_integer};

/// What a piece of text is, for a terminal to colour it by.
#[derive(Clone, Copy)]
pub(crate) enum Ink {
    Plain,
    Result,
    Id,
    Number,
    String,
    Offset,
}

pub(crate) struct Printer<'n> {
    pub names: &'n Names,
    pub color: bool,
    pub out: Vec<u8>,
}

impl Printer<'_> {
    #[inline]
    pub(crate) fn text(&mut self, text: &str) {
        self.out.extend_from_slice(text.as_bytes());
    }

    #[inline]
    pub(crate) fn spaces(&mut self, count: usize) {
        self.out.resize(self.out.len() + count, b' ');
    }

    #[inline]
    pub(crate) fn ink(&mut self, ink: Ink) {
        if self.color {
            self.text(match ink {
                Ink::Plain => "\x1b[0m",
                Ink::Result => "\x1b[34m",
                Ink::Id => "\x1b[33m",
                Ink::Number => "\x1b[31m",
                Ink::String => "\x1b[32m",
                Ink::Offset => "\x1b[1;30m",
            });
        }
    }

    #[inline]
    pub(crate) fn id(&mut self, id: Id) {
        self.out.push(b'%');
        self.names.write(id, &mut self.out);
    }

    /// Writes the opcode, the result type and the operands.
    #[inline]
    pub(crate) fn operation(&mut self, inst: Inst<'_>) {
        self.text(inst.op().info().name);
        if inst.type_id() != Id::NONE {
            self.out.push(b' ');
            self.id_operand(inst.type_id());
        }
        self.operands(inst, 0);
    }

    /// Writes the operands from `position` on, each after a space.
    #[inline]
    pub(crate) fn operands(&mut self, inst: Inst<'_>, position: usize) {
        for operand in inst.operands().skip(position) {
            self.out.push(b' ');
            self.operand(inst, operand);
        }
    }

    #[inline]
    fn id_operand(&mut self, id: Id) {
        self.ink(Ink::Id);
        self.id(id);
        self.ink(Ink::Plain);
    }

    #[inline]
    pub(crate) fn operand(&mut self, inst: Inst<'_>, Operand { kind, words, .. }: Operand<'_>) {
        match kind.category() {
            Category::Id => return self.id_operand(Id(words[0])),
            Category::ValueEnum => self.enumerant(kind, words[0]),
            Category::BitEnum => self.mask(kind, words[0]),
            Category::Literal | Category::Composite => self.literal(inst, kind, words),
        }
        self.ink(Ink::Plain);
    }

    fn enumerant(&mut self, kind: OperandKind, value: u32) {
        self.text(kind.enumerant(value).map_or("", |enumerant| enumerant.name));
    }

    fn mask(&mut self, kind: OperandKind, mask: u32) {
        let mut bits = grammar::bits(mask);
        self.enumerant(kind, bits.next().unwrap_or(0));
        for bit in bits {
            self.out.push(b'|');
            self.enumerant(kind, bit);
        }
    }

    fn literal(&mut self, inst: Inst<'_>, kind: OperandKind, words: &[u32]) {
        let ty = match kind {
            OperandKind::LiteralString => return self.string(words),
            OperandKind::LiteralExtInstInteger => {
                // Other assemblers know this one set's instruction only by its number.
                let is_named = inst.extended().is_some_and(|(set, _)| set != ExtSet::DebugBreak);
                return self.opcode(inst.extended_info().filter(|_| is_named).map(|info| info.name), words[0]);
            }
            OperandKind::LiteralSpecConstantOpInteger => {
                return self.opcode(Op::from_word(words[0]).map(|op| &op.info().name["Op".len()..]), words[0]);
            }
            OperandKind::LiteralContextDependentNumber => NumberType::of_literals_in(inst),
            OperandKind::LiteralFloat => NumberType::F32,
            _ => NumberType::U32,
        };
        self.ink(Ink::Number);
        ty.write(words, &mut self.out);
        self.ink(Ink::Plain);
    }

    fn opcode(&mut self, name: Option<&str>, number: u32) {
        self.ink(Ink::Number);
        match name {
            Some(name) => self.text(name),
            None => write_integer(number, &mut self.out),
        }
    }

    fn string(&mut self, words: &[u32]) {
        self.out.push(b'"');
        self.ink(Ink::String);
        let mut rest = &*literal_string(words);
        while let Some(at) = rest.iter().position(|byte| matches!(byte, b'"' | b'\\')) {
            self.out.extend_from_slice(&rest[..at]);
            self.out.extend([b'\\', rest[at]]);
            rest = &rest[at + 1..];
        }
        self.out.extend_from_slice(rest);
        self.ink(Ink::Plain);
        self.out.push(b'"');
    }
}
