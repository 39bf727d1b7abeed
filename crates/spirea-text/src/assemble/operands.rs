//! Each kind of operand.

use spirea_spirv::grammar::{self, Category, Op, OperandInfo, OperandKind, Quantifier};
use spirea_spirv::{Id, by_opcode};

use super::errors::ASSEMBLY_SYNTAX;
use super::lexer::{Peeked, Token, end_of_string};
use super::vocabulary::{self, Scope};
use super::{Assembler, Meaning, Result};
use crate::number::{NumberType, plain_number};

/// For each opcode, how many ids its operands must start with, and how many they may.
static LEADING_IDS: [(u8, u16); Op::ALL.len()] = by_opcode!(leading_ids);

const fn leading_ids(op: Op) -> (u8, u16) {
    let mut operands = op.info().operands();
    let mut count = 0;
    while let [OperandInfo { kind: OperandKind::IdRef, quantifier: Quantifier::One, .. }, rest @ ..] = operands {
        operands = rest;
        count += 1;
    }
    match operands {
        [OperandInfo { kind: OperandKind::IdRef, quantifier: Quantifier::Any, .. }] => (count, u16::MAX),
        _ => (count, count as u16),
    }
}

impl<'s> Assembler<'s> {
    /// Everything after the opcode of an instruction, whose `result` has been passed.
    #[inline]
    pub(super) fn body(&mut self, op: Op, result: Option<Peeked<'s>>) -> Result {
        if op.info().has_type() && self.plain_ids(1) == 0 {
            self.operand(OperandKind::IdResultType, "Result Type")?;
        }
        if let Some(result) = result {
            let id = self.ids.get(result).ok_or_else(|| self.bad_id(self.text_of(result)))?;
            self.words.push(id.0);
        }
        let (least, most) = LEADING_IDS[op as usize];
        let taken = if most == 0 || self.is_raw { 0 } else { self.plain_ids(most).min(least.into()) };
        match &op.info().operands()[taken.into()..] {
            [] => Ok(()),
            rest => self.operands(rest),
        }
    }

    /// Takes up to `most` operands, as long as they are well-formed ids, and returns how many it took.
    #[inline(always)]
    fn plain_ids(&mut self, most: u16) -> u16 {
        for taken in 0..most {
            if !self.lexer.rest().starts_with(b"%") {
                return taken;
            }
            let token = self.lexer.peek();
            if let Some(after) = self.lexer.after_equals(token) {
                self.next_result = Some((token, after));
                return taken;
            }
            let Some(Id(id)) = self.ids.get(token) else { return taken };
            self.lexer.pass(token);
            self.words.push(id);
        }
        most
    }

    #[inline(never)]
    fn plain_id(&mut self) -> bool {
        self.plain_ids(1) == 1
    }

    /// Takes the next token if it is a small number in decimal.
    #[inline]
    fn plain_literal(&mut self) -> bool {
        let token = self.lexer.peek();
        let Some(number) = plain_number(token.bytes) else { return false };
        self.lexer.pass(token);
        self.words.push(number);
        true
    }

    #[inline]
    fn operands(&mut self, operands: &[OperandInfo]) -> Result {
        for operand in operands {
            let mut is_due = operand.quantifier == Quantifier::One || self.has_operand();
            while is_due && !self.is_raw {
                let is_taken = match operand.kind {
                    OperandKind::LiteralInteger => self.plain_literal(),
                    OperandKind::IdRef => self.plain_id(),
                    _ => false,
                };
                if !is_taken {
                    self.operand(operand.kind, operand.name())?;
                }
                is_due = operand.quantifier == Quantifier::Any && self.has_operand();
            }
        }
        Ok(())
    }

    /// The operands that another one brings along.
    #[inline(never)]
    fn parameters(&mut self, parameters: &[OperandInfo]) -> Result {
        self.operands(parameters)
    }

    #[inline(never)]
    fn operand(&mut self, kind: OperandKind, name: &str) -> Result {
        use OperandKind::*;
        if self.is_raw {
            return Ok(());
        }
        if !self.has_operand() {
            return Err(self.missing(name));
        }
        if self.lexer.rest().starts_with(b"!") {
            self.is_raw = true;
            return self.raw_operand();
        }
        let token = self.lexer.advance();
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
                self.words.push(enumerant.word());
                if enumerant.operands().is_empty() { Ok(()) } else { self.parameters(enumerant.operands()) }
            }
        }
    }

    fn meaning_of_first_operand(&self) -> Meaning {
        self.meanings[Id(self.words[self.first_word + 1])]
    }

    fn id(&mut self, token: Token<'s>) -> Result {
        let passed = Peeked { bytes: token.text.as_bytes(), start: token.start, after: self.lexer.position };
        let id = self.ids.get(passed).ok_or_else(|| self.bad_id(token))?;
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
            [b'"', contents @ .., b'"'] => contents,
            _ => return Err(self.bad_string(token)),
        };
        let unescaped: Vec<u8>;
        if rest.iter().any(|&byte| byte <= b'"' || byte == b'\\') {
            if end_of_string(token.text.as_bytes(), 1).is_none() {
                return Err(self.bad_string(token));
            }
            let mut bytes = rest.iter().copied();
            let next = || bytes.next().and_then(|byte| if byte == b'\\' { bytes.next() } else { Some(byte) });
            unescaped = std::iter::from_fn(next).collect();
            rest = &unescaped;
            if rest.contains(&0) {
                return Err(self.error(ASSEMBLY_SYNTAX, token, "a string cannot hold a zero byte"));
            }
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
            mask |= bit.ok_or_else(|| self.unknown_name(Scope::Kind(kind), Token { text, start }, text))?.word();
            start += text.len() + 1;
        }
        self.words.push(mask);
        grammar::bits(mask).filter_map(|bit| kind.enumerant(bit)).try_for_each(|bit| self.parameters(bit.operands()))
    }

    fn extended_instruction(&mut self, token: Token<'s>) -> Result {
        let Some(Meaning::Import(set)) = self.words.last().map(|&import| self.meanings[Id(import)]) else {
            return Err(self.needs(token, "its set to be an `OpExtInstImport`"));
        };
        match vocabulary::extended_instruction(set, token.text) {
            Some(info) => {
                self.words.push(info.word());
                self.parameters(info.operands())?;
            }
            None => match token.text.parse() {
                Ok(opcode) if set.is_non_semantic() => self.words.push(opcode),
                _ => return Err(self.unknown_name(Scope::Set(set), token, token.text)),
            },
        }
        if set.is_non_semantic() {
            self.parameters(&[OperandInfo::ANY_IDS])
        } else if !self.is_raw && self.has_operand() && !self.lexer.rest().starts_with(b"!") {
            Err(self.no_instruction(false))
        } else {
            Ok(())
        }
    }

    fn spec_constant_operation(&mut self, token: Token<'s>) -> Result {
        let op = vocabulary::op(token.text.as_bytes()).filter(|op| op.is_spec_constant_operation());
        let op = op.ok_or_else(|| self.unknown_operation(token))?;
        self.words.push(op.word());
        self.parameters(op.info().operands())
    }

    pub(super) fn raw_operands(&mut self) -> Result {
        while self.has_operand() {
            self.raw_operand()?;
        }
        Ok(())
    }

    /// An operand that the grammar says nothing about, so that its own look decides what it is.
    pub(super) fn raw_operand(&mut self) -> Result {
        let token = self.lexer.advance();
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
