//! Each kind of operand.

use spirea_spirv::Id;
use spirea_spirv::grammar::{self, Category, OperandInfo, OperandKind, Quantifier};

use super::errors::ASSEMBLY_SYNTAX;
use super::lexer::{Token, end_of_string};
use super::vocabulary::{self, Scope};
use super::{Assembler, Meaning, Result};
use crate::number::NumberType;

impl<'s> Assembler<'s> {
    pub(super) fn operands(&mut self, operands: &[OperandInfo]) -> Result {
        for &OperandInfo { kind, quantifier, name } in operands {
            match quantifier {
                Quantifier::One => self.operand(kind, name)?,
                Quantifier::Optional if self.has_operand() => self.operand(kind, name)?,
                Quantifier::Optional => {}
                Quantifier::Any => self.repeated(kind, name)?,
            }
        }
        Ok(())
    }

    fn repeated(&mut self, kind: OperandKind, name: &str) -> Result {
        while !self.is_raw && self.has_operand() {
            self.operand(kind, name)?;
        }
        Ok(())
    }

    pub(super) fn operand(&mut self, kind: OperandKind, name: &str) -> Result {
        use OperandKind::*;
        if self.is_raw {
            return Ok(());
        }
        if !self.has_operand() {
            return Err(self.missing(name));
        }
        if self.next.first_byte() == Some(b'!') {
            self.is_raw = true;
            return self.raw_operand();
        }
        let token = self.advance();
        match kind {
            IdRef | IdResultType | IdResult | IdScope | IdMemorySemantics | PairIdRefIdRef => self.id(token),
            LiteralInteger => self.number(NumberType::U32, token),
            LiteralFloat => self.number(NumberType::F32, token),
            LiteralString => self.string(token),
            LiteralContextDependentNumber => match self.meaning_of_first_operand() {
                Meaning::Type(Some(ty)) => self.number(ty, token),
                _ => Err(self.needs(token, "its type to be an `OpTypeInt` or an `OpTypeFloat`")),
            },
            PairLiteralIntegerIdRef => match self.meaning_of_first_operand() {
                Meaning::Number(ty @ NumberType::Integer(_)) => {
                    self.number(ty, token).and_then(|()| self.operand(IdRef, "Label"))
                }
                _ => Err(self.needs(token, "its selector to be an integer")),
            },
            PairIdRefLiteralInteger => self.id(token).and_then(|()| self.operand(LiteralInteger, "Member")),
            LiteralExtInstInteger => self.extended_instruction(token),
            LiteralSpecConstantOpInteger => self.spec_constant_operation(token),
            _ if kind.category() == Category::BitEnum => self.mask(kind, token),
            _ => {
                let enumerant = vocabulary::enumerant(kind, token.text);
                let enumerant =
                    enumerant.ok_or_else(|| self.unknown_name(vocabulary::Scope::Kind(kind), token, token.text))?;
                self.words.push(enumerant.value);
                self.operands(enumerant.parameters)
            }
        }
    }

    fn meaning_of_first_operand(&self) -> Meaning {
        self.meanings[Id(self.words[self.first_word + 1])]
    }

    #[inline]
    pub(super) fn id(&mut self, token: Token<'s>) -> Result {
        let id = self.ids.get(token).ok_or_else(|| self.bad_id(token))?;
        self.words.push(id.0);
        Ok(())
    }

    #[inline]
    fn number(&mut self, ty: NumberType, token: Token<'s>) -> Result {
        let bits = ty.parse(token.text).map_err(|error| self.bad_number(error, ty, token))?;
        self.words.push(bits as u32);
        if ty.is_wide() {
            self.words.push((bits >> 32) as u32);
        }
        Ok(())
    }

    /// A backslash stands for the character after it, whatever that is.
    fn string(&mut self, token: Token<'s>) -> Result {
        let mut rest = match token.text.as_bytes() {
            [b'"', contents @ .., b'"'] if end_of_string(token.text.as_bytes(), 1).is_some() => contents,
            _ => return Err(self.bad_string(token)),
        };
        let unescaped: Vec<u8>;
        if rest.contains(&b'\\') {
            let mut bytes = rest.iter().copied();
            let next = || bytes.next().and_then(|byte| if byte == b'\\' { bytes.next() } else { Some(byte) });
            unescaped = std::iter::from_fn(next).collect();
            rest = &unescaped;
        }
        if rest.contains(&0) {
            return Err(self.error(ASSEMBLY_SYNTAX, token, "a string cannot hold a zero byte"));
        }
        let (whole, tail) = rest.as_chunks();
        self.words.extend(whole.iter().map(|&word| u32::from_le_bytes(word)));
        self.words.push(tail.iter().rfold(0, |word, &byte| word << 8 | u32::from(byte)));
        Ok(())
    }

    fn mask(&mut self, kind: OperandKind, token: Token<'s>) -> Result {
        let mut mask = 0;
        let mut start = token.start;
        for text in token.text.split('|') {
            let bit = vocabulary::enumerant(kind, text);
            mask |= bit.ok_or_else(|| self.unknown_name(Scope::Kind(kind), Token { text, start }, text))?.value;
            start += text.len() + 1;
        }
        self.words.push(mask);
        grammar::bits(mask).filter_map(|bit| kind.enumerant(bit)).try_for_each(|bit| self.operands(bit.parameters))
    }

    fn extended_instruction(&mut self, token: Token<'s>) -> Result {
        let Some(Meaning::Import(set)) = self.words.last().map(|&import| self.meanings[Id(import)]) else {
            return Err(self.needs(token, "its set to be an `OpExtInstImport`"));
        };
        match vocabulary::extended_instruction(set, token.text) {
            Some(info) => {
                self.words.push(info.opcode);
                self.operands(info.operands)?;
            }
            None => match token.text.parse() {
                Ok(opcode) if set.is_non_semantic() => self.words.push(opcode),
                _ => return Err(self.unknown_name(Scope::Set(set), token, token.text)),
            },
        }
        if set.is_non_semantic() {
            self.repeated(OperandKind::IdRef, "Operand")
        } else if !self.is_raw && self.has_operand() && self.next.first_byte() != Some(b'!') {
            Err(self.no_instruction(false))
        } else {
            Ok(())
        }
    }

    fn spec_constant_operation(&mut self, token: Token<'s>) -> Result {
        let op = vocabulary::op(token.text).filter(|op| op.is_spec_constant_operation());
        let op = op.ok_or_else(|| self.unknown_operation(token))?;
        self.words.push(op.word());
        self.operands(op.info().operands)
    }

    pub(super) fn raw_operands(&mut self) -> Result {
        while self.has_operand() {
            self.raw_operand()?;
        }
        Ok(())
    }

    /// An operand that the grammar says nothing about, so that its own look decides what it is.
    pub(super) fn raw_operand(&mut self) -> Result {
        let token = self.advance();
        match token.first_byte() {
            Some(b'!') => self.number(NumberType::U32, Token { text: &token.text[1..], start: token.start + 1 }),
            Some(b'%') => self.id(token),
            Some(b'"') => self.string(token),
            Some(b'0'..=b'9' | b'+' | b'-' | b'.') if token.text.contains('.') => self.number(NumberType::F32, token),
            Some(b'-') => self.number(NumberType::I32, token),
            Some(b'0'..=b'9' | b'+') => self.number(NumberType::U32, token),
            _ => {
                let error = self.expected("a number, a string or an id", token);
                Err(error.note("the operands after a `!` word or `OpUnknown` have no kinds, and so no names"))
            }
        }
    }
}
