//! Writes the parts of an instruction as assembly.
//!
//! The functions marked `inline(always)`, here and in `disassemble::lines`, save 8% of the machine instructions of a
//! disassembly.

use spirea_spirv::grammar::{self, Category, ExtSet, Op, OperandKind};
use spirea_spirv::{Id, Inst};

use crate::names::Names;
use crate::number::{NumberType, write_word};
use crate::padded::{Append, PADDING};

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
        self.out.append_spaces(count);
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
    #[inline(always)]
    pub(crate) fn operation(&mut self, inst: Inst<'_>) {
        let (onward, length) = inst.op().info().name_onward();
        match onward.first_chunk::<PADDING>() {
            Some(padded) if length <= PADDING => self.out.append_start(padded, length),
            _ => self.out.extend_from_slice(&onward[..length]),
        }
        let ty = inst.type_id();
        if ty != Id::NONE {
            self.id_operand(ty);
        }
        self.operands(inst, 0);
    }

    /// Writes the operands from `first` on, each after a space.
    #[inline(always)]
    pub(crate) fn operands(&mut self, inst: Inst<'_>, first: usize) {
        let kinds = inst.kinds();
        let words = inst.args();
        for position in first..kinds.len().min(words.len()) {
            match kinds[position] {
                Some(OperandKind::IdRef) => self.id_operand(Id(words[position])),
                Some(OperandKind::LiteralInteger) if !self.color => {
                    self.text(" ");
                    write_word(words[position], &mut self.out);
                }
                Some(OperandKind::LiteralString) => self.string(&words[position..]),
                Some(kind) if kind.category() == Category::ValueEnum => {
                    self.text(" ");
                    self.enumerant(kind, words[position]);
                    self.ink(Ink::Plain);
                }
                Some(kind) => self.operand(inst.module().inst(inst.index()), kind, position),
                None => {}
            }
        }
    }

    #[inline(always)]
    fn id_operand(&mut self, id: Id) {
        if self.color {
            return self.colored_id_operand(id);
        }
        self.text(" %");
        self.names.write(id, &mut self.out);
    }

    #[inline(never)]
    fn colored_id_operand(&mut self, id: Id) {
        self.text(" ");
        self.ink(Ink::Id);
        self.id(id);
        self.ink(Ink::Plain);
    }

    #[inline(never)]
    fn operand(&mut self, inst: Inst<'_>, kind: OperandKind, position: usize) {
        let word = inst.word(position);
        if kind.category() == Category::Id {
            return self.id_operand(Id(word));
        }
        self.text(" ");
        match kind.category() {
            Category::BitEnum => self.mask(kind, word),
            _ => self.literal(inst, kind, position),
        }
        self.ink(Ink::Plain);
    }

    #[inline]
    fn enumerant(&mut self, kind: OperandKind, value: u32) {
        self.text(kind.enumerant(value).map_or("", |enumerant| enumerant.name()));
    }

    fn mask(&mut self, kind: OperandKind, mask: u32) {
        let mut bits = grammar::bits(mask);
        self.enumerant(kind, bits.next().unwrap_or(0));
        for bit in bits {
            self.out.push(b'|');
            self.enumerant(kind, bit);
        }
    }

    fn literal(&mut self, inst: Inst<'_>, kind: OperandKind, position: usize) {
        let more = inst.kinds()[position + 1..].iter().take_while(|next| next.is_none()).count();
        let words = &inst.args()[position..=position + more];
        let ty = match kind {
            OperandKind::LiteralExtInstInteger => {
                // Other assemblers know this one set's instruction only by its number.
                let is_named = inst.extended().is_some_and(|(set, _)| set != ExtSet::DebugBreak);
                return self.opcode(inst.extended_info().filter(|_| is_named).map(|info| info.name()), words[0]);
            }
            OperandKind::LiteralSpecConstantOpInteger => {
                return self.opcode(Op::from_word(words[0]).map(|op| &op.info().name()["Op".len()..]), words[0]);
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
            None => write_word(number, &mut self.out),
        }
    }

    #[inline(never)]
    fn string(&mut self, words: &[u32]) {
        self.text(" \"");
        self.ink(Ink::String);
        for word in words {
            // Nothing above `"` but a backslash is special, so most words are copied whole.
            let bytes = word.to_le_bytes();
            if bytes.iter().all(|&byte| byte > b'"' && byte != b'\\') {
                self.out.extend_from_slice(&bytes);
            } else if !self.escaped(bytes) {
                break;
            }
        }
        self.ink(Ink::Plain);
        self.text("\"");
        self.ink(Ink::Plain);
    }

    /// Writes one word of a string, and returns whether the string goes on.
    #[inline]
    fn escaped(&mut self, bytes: [u8; 4]) -> bool {
        for byte in bytes {
            match byte {
                0 => return false,
                b'"' | b'\\' => self.out.extend([b'\\', byte]),
                _ => self.out.push(byte),
            }
        }
        true
    }
}
