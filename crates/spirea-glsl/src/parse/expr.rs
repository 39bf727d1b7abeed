//! Expressions, by precedence climbing.

use smallvec::SmallVec;

use super::{Keyword, MAX_DEPTH, Parser, Result, Word};
use crate::arena::List;
use crate::preprocess::{Punct, TokenKind};
use crate::source::Span;
use crate::syntax::{Expr, ExprId, ExprKind, QualifierKind};
use crate::tree::{BinaryOp, Flags, UnaryOp};
use crate::types::Scalar;
use crate::types::Type;

/// The precedence of `+` and `-`. The parameters of a type have nothing looser, so that `>` can end them.
pub(super) const ADDITIVE: u8 = 10;

/// An operator and its precedence: a higher one binds more tightly.
fn binary_operator(punct: Punct) -> Option<(BinaryOp, u8)> {
    Some(match punct {
        Punct::OrOr => (BinaryOp::Or, 1),
        Punct::XorXor => (BinaryOp::Xor, 2),
        Punct::AndAnd => (BinaryOp::And, 3),
        Punct::Or => (BinaryOp::BitOr, 4),
        Punct::Xor => (BinaryOp::BitXor, 5),
        Punct::And => (BinaryOp::BitAnd, 6),
        Punct::EqualEqual => (BinaryOp::Equal, 7),
        Punct::NotEqual => (BinaryOp::NotEqual, 7),
        Punct::Less => (BinaryOp::Less, 8),
        Punct::Greater => (BinaryOp::Greater, 8),
        Punct::LessEqual => (BinaryOp::LessOrEqual, 8),
        Punct::GreaterEqual => (BinaryOp::GreaterOrEqual, 8),
        Punct::ShiftLeft => (BinaryOp::ShiftLeft, 9),
        Punct::ShiftRight => (BinaryOp::ShiftRight, 9),
        Punct::Plus => (BinaryOp::Add, ADDITIVE),
        Punct::Minus => (BinaryOp::Subtract, ADDITIVE),
        Punct::Star => (BinaryOp::Multiply, 11),
        Punct::Slash => (BinaryOp::Divide, 11),
        Punct::Percent => (BinaryOp::Remainder, 11),
        _ => return None,
    })
}

/// The operator that an assignment applies first, if any.
fn assignment_operator(punct: Punct) -> Option<Option<BinaryOp>> {
    Some(match punct {
        Punct::Assign => None,
        Punct::PlusAssign => Some(BinaryOp::Add),
        Punct::MinusAssign => Some(BinaryOp::Subtract),
        Punct::StarAssign => Some(BinaryOp::Multiply),
        Punct::SlashAssign => Some(BinaryOp::Divide),
        Punct::PercentAssign => Some(BinaryOp::Remainder),
        Punct::AndAssign => Some(BinaryOp::BitAnd),
        Punct::OrAssign => Some(BinaryOp::BitOr),
        Punct::XorAssign => Some(BinaryOp::BitXor),
        Punct::ShiftLeftAssign => Some(BinaryOp::ShiftLeft),
        Punct::ShiftRightAssign => Some(BinaryOp::ShiftRight),
        _ => return None,
    })
}

fn step_operator(punct: Punct) -> BinaryOp {
    if punct == Punct::PlusPlus { BinaryOp::Add } else { BinaryOp::Subtract }
}

impl Parser<'_> {
    #[inline]
    fn node(&mut self, kind: ExprKind, start: Span) -> ExprId {
        self.syntax.exprs.push(Expr { kind, span: self.since(start) })
    }

    #[inline]
    pub(super) fn expression(&mut self) -> Result<ExprId> {
        let start = self.token.span;
        let mut left = self.assignment()?;
        while self.eat(Punct::Comma) {
            let right = self.assignment()?;
            left = self.node(ExprKind::Binary(BinaryOp::Comma, left, right), start);
        }
        Ok(left)
    }

    /// An expression that has no comma outside brackets.
    pub(super) fn assignment(&mut self) -> Result<ExprId> {
        let start = &self.token.span;
        self.descend()?;
        let mut result = self.unary()?;
        if !matches!(self.token.kind, TokenKind::Punct(Punct::Comma | Punct::RightParen | Punct::Semicolon)) {
            result = self.operators(result, *start)?;
        }
        self.depth -= 1;
        Ok(result)
    }

    /// The rest of an assignment expression, after its first operand.
    #[inline(never)]
    fn operators(&mut self, first: ExprId, start: Span) -> Result<ExprId> {
        let left = self.binary_operators(first, start, 0)?;
        let kind = match self.token.kind {
            TokenKind::Punct(Punct::Question) => {
                self.bump();
                let accept = self.expression()?;
                self.expect(Punct::Colon)?;
                ExprKind::Select(left, accept, self.assignment()?)
            }
            TokenKind::Punct(punct) if let Some(op) = assignment_operator(punct) => {
                self.bump();
                ExprKind::Assign(op, left, self.assignment()?)
            }
            _ => return Ok(left),
        };
        Ok(self.node(kind, start))
    }

    /// An expression whose operators have at least this precedence.
    #[inline]
    pub(super) fn binary(&mut self, loosest: u8) -> Result<ExprId> {
        let start = &self.token.span;
        let first = self.unary()?;
        self.binary_operators(first, *start, loosest)
    }

    #[inline]
    fn binary_operator(&self, loosest: u8) -> Option<(BinaryOp, u8)> {
        let TokenKind::Punct(punct) = self.token.kind else { return None };
        binary_operator(punct).filter(|&(_, precedence)| precedence >= loosest)
    }

    #[inline(always)]
    fn binary_operators(&mut self, left: ExprId, start: Span, loosest: u8) -> Result<ExprId> {
        if self.binary_operator(loosest).is_none() { Ok(left) } else { self.binary_chain(left, start, loosest) }
    }

    fn binary_chain(&mut self, mut left: ExprId, start: Span, loosest: u8) -> Result<ExprId> {
        while let Some((op, precedence)) = self.binary_operator(loosest) {
            self.bump();
            let right = self.nested(|it| it.binary(precedence + 1))?;
            left = self.node(ExprKind::Binary(op, left, right), start);
        }
        Ok(left)
    }

    /// An operand, with the operators before and after it.
    fn unary(&mut self) -> Result<ExprId> {
        let start = &self.token.span;
        let outer = std::mem::replace(&mut self.deepest, self.depth);
        let mut operand = match (self.token.kind, self.word()) {
            (TokenKind::Identifier(symbol), Some(Word::Name))
                if !self.is_next(Punct::LeftParen) && !self.is_array_constructor() =>
            {
                self.leaf(ExprKind::Name(symbol))
            }
            (TokenKind::Number(number), _) => self.leaf(ExprKind::Number(number)),
            _ => self.primary()?,
        };
        if self.postfix_operator().is_some() {
            operand = self.postfix(operand, *start)?;
        }
        self.deepest = self.deepest.max(outer);
        Ok(operand)
    }

    fn prefix(&mut self, punct: Punct) -> Result<ExprId> {
        let op = match punct {
            Punct::Plus => Some(UnaryOp::Plus),
            Punct::Minus => Some(UnaryOp::Negate),
            Punct::Bang => Some(UnaryOp::Not),
            Punct::Tilde => Some(UnaryOp::Complement),
            Punct::PlusPlus | Punct::MinusMinus => None,
            _ => return Err(self.unexpected("an expression")),
        };
        let start = self.bump();
        let operand = self.nested(Self::unary)?;
        let step = ExprKind::Step { op: step_operator(punct), operand, is_postfix: false };
        Ok(self.node(op.map_or(step, |op| ExprKind::Unary(op, operand)), start))
    }

    #[inline]
    fn postfix_operator(&self) -> Option<Punct> {
        match self.token.kind {
            TokenKind::Punct(it @ (Punct::LeftBracket | Punct::Dot | Punct::PlusPlus | Punct::MinusMinus)) => Some(it),
            _ => None,
        }
    }

    #[inline(never)]
    fn postfix(&mut self, mut operand: ExprId, start: Span) -> Result<ExprId> {
        while let Some(punct) = self.postfix_operator() {
            // All that has been read of the operand sinks by a level.
            self.deepest += 1;
            if self.deepest > MAX_DEPTH {
                return Err(self.too_deep());
            }
            self.bump();
            let kind = match punct {
                Punct::LeftBracket => {
                    let index = self.nested(Self::expression)?;
                    self.expect(Punct::RightBracket)?;
                    ExprKind::Index(operand, index)
                }
                Punct::Dot => {
                    let name = self.any_word()?;
                    if self.is(Punct::LeftParen)
                        && let method @ ("length" | "length64") = self.source.symbols.text(name.symbol)
                    {
                        self.bump();
                        self.expect(Punct::RightParen)?;
                        ExprKind::Length(operand, if method == "length" { Scalar::I32 } else { Scalar::I64 })
                    } else {
                        ExprKind::Field(operand, name)
                    }
                }
                _ => ExprKind::Step { op: step_operator(punct), operand, is_postfix: true },
            };
            operand = self.node(kind, start);
        }
        Ok(operand)
    }

    /// Any operand but a plain name or a number.
    #[inline(never)]
    fn primary(&mut self) -> Result<ExprId> {
        let start = self.token.span;
        let kind = match (self.token.kind, self.word()) {
            (TokenKind::Punct(Punct::LeftParen), _) => return self.parenthesized(),
            (_, Some(Word::Name)) if self.is_next(Punct::LeftParen) => ExprKind::Call(self.name()?, self.arguments()?),
            (TokenKind::Punct(punct), _) => return self.prefix(punct),
            (TokenKind::String(string), _) => return Ok(self.leaf(ExprKind::String(string))),
            (_, Some(&Word::Bool(value))) => return Ok(self.leaf(ExprKind::Bool(value))),
            (_, Some(Word::Qualifier(QualifierKind::Flag(Flags::NON_UNIFORM)))) => {
                self.bump();
                ExprKind::NonUniform(self.parenthesized()?)
            }
            (_, Some(Word::Name | Word::Type(_) | Word::Generic(_) | Word::Keyword(Keyword::SpirvType))) => {
                let ty = self.type_name()?;
                ExprKind::Construct(self.syntax.types.push(ty), self.arguments()?)
            }
            _ => return Err(self.unexpected("an expression")),
        };
        Ok(self.node(kind, start))
    }

    #[inline]
    fn leaf(&mut self, kind: ExprKind) -> ExprId {
        let span = self.bump();
        self.syntax.exprs.push(Expr { kind, span })
    }

    fn is_array_constructor(&self) -> bool {
        self.is_next(Punct::LeftBracket)
            && self.kind_at(self.after_brackets(self.at + 1)) == TokenKind::Punct(Punct::LeftParen)
    }

    pub(super) fn parenthesized(&mut self) -> Result<ExprId> {
        self.expect(Punct::LeftParen)?;
        let inner = self.expression()?;
        self.expect(Punct::RightParen)?;
        Ok(inner)
    }

    #[inline]
    fn arguments(&mut self) -> Result<List<ExprId>> {
        self.expect(Punct::LeftParen)?;
        if matches!(self.word(), Some(Word::Type(Type::Void))) && self.is_next(Punct::RightParen) {
            self.bump();
        }
        self.expressions_until(Punct::RightParen, Self::assignment)
    }

    /// Items with commas between them, and then `end`. A list in braces may also end in a comma.
    pub(super) fn expressions_until(
        &mut self,
        end: Punct,
        item: fn(&mut Self) -> Result<ExprId>,
    ) -> Result<List<ExprId>> {
        let mut items = SmallVec::<[ExprId; 8]>::new();
        if !self.is(end) {
            items.push(item(self)?);
            while self.eat(Punct::Comma) && !(end == Punct::RightBrace && self.is(end)) {
                items.push(item(self)?);
            }
        }
        self.expect(end)?;
        Ok(self.syntax.arguments.extend_from_slice(&items))
    }

    pub(super) fn initializer(&mut self) -> Result<ExprId> {
        let start = self.token.span;
        if !self.eat(Punct::LeftBrace) {
            return self.assignment();
        }
        let items = self.nested(|it| it.expressions_until(Punct::RightBrace, Self::initializer))?;
        Ok(self.node(ExprKind::List(items), start))
    }
}
