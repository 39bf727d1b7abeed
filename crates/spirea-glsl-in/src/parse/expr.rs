//! Expressions, by precedence climbing.

use smallvec::SmallVec;
use spirea_arena::List;

use super::{HEAVY, Keyword, LIGHT, Parser, Result, Word};
use crate::operator::{BinaryOp, UnaryOp};
use crate::preprocess::{Punct, Symbol, TokenKind};
use crate::qualifiers::Flags;
use crate::source::Span;
use crate::syntax::{Expr, ExprId, ExprKind, Name, QualifierKind};
use crate::types::{Scalar, Type};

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

/// A binary operator that waits for its right operand.
#[derive(Clone, Copy)]
pub(super) struct OpenOperator {
    op: BinaryOp,
    precedence: u8,
    left: ExprId,
    start: Span,
}

impl Parser<'_> {
    #[inline]
    pub(super) fn node(&mut self, kind: ExprKind, start: Span) -> ExprId {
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
        use Punct::{Comma, RightBracket, RightParen, Semicolon};
        // Most arguments and indices are one token, which needs no search for operators.
        let is_alone =
            matches!(self.kind_at(self.at + 1), TokenKind::Punct(Comma | RightParen | RightBracket | Semicolon));
        let kind = match self.token.kind {
            TokenKind::Number(number) if is_alone => ExprKind::Number(number),
            TokenKind::Identifier(symbol) if is_alone && matches!(self.word(), Some(Word::Name)) => {
                ExprKind::Name(symbol)
            }
            _ => return self.longer_assignment(),
        };
        self.descend(LIGHT)?;
        self.depth -= LIGHT;
        Ok(self.leaf(kind))
    }

    #[inline(never)]
    fn longer_assignment(&mut self) -> Result<ExprId> {
        let start = &self.token.span;
        let outer = std::mem::replace(&mut self.deepest, self.depth);
        self.descend(LIGHT)?;
        let left = self.binary(0)?;
        let result = match self.token.kind {
            TokenKind::Punct(Punct::Question) => self.select(left, start),
            TokenKind::Punct(punct) if let Some(op) = assignment_operator(punct) => self.assign(op, left, start),
            _ => Ok(left),
        };
        self.depth -= LIGHT;
        self.deepest = self.deepest.max(outer);
        result
    }

    fn select(&mut self, condition: ExprId, start: &Span) -> Result<ExprId> {
        self.sink(LIGHT)?;
        self.bump();
        let accept = self.expression()?;
        self.expect(Punct::Colon)?;
        let reject = self.assignment()?;
        Ok(self.node(ExprKind::Select(condition, accept, reject), *start))
    }

    fn assign(&mut self, op: Option<BinaryOp>, target: ExprId, start: &Span) -> Result<ExprId> {
        self.sink(LIGHT)?;
        self.bump();
        let value = self.assignment()?;
        Ok(self.node(ExprKind::Assign(op, target, value), *start))
    }

    /// An expression whose operators have at least this precedence. They wait on a stack, and so are not nesting.
    pub(super) fn binary(&mut self, loosest: u8) -> Result<ExprId> {
        let outer = self.open_operators.len();
        loop {
            let start = &self.token.span;
            let operand = self.unary()?;
            if self.open_operators.len() == outer && self.binary_operator(loosest).is_none() {
                return Ok(operand);
            }
            if let Some(whole) = self.after_operand(operand, start, loosest, outer) {
                return Ok(whole);
            }
        }
    }

    /// Applies the open operators past the first `outer` that bind at least as tightly as the next. It then opens
    /// that one, or gives the whole expression if there is none.
    fn after_operand(&mut self, mut operand: ExprId, start: &Span, loosest: u8, outer: usize) -> Option<ExprId> {
        let mut start = *start;
        let next = self.binary_operator(loosest);
        let next_precedence = next.map_or(0, |(_, precedence)| precedence);
        while let Some(&open) = self.open_operators[outer..].last().filter(|open| open.precedence >= next_precedence) {
            self.open_operators.pop();
            start = open.start;
            operand = self.node(ExprKind::Binary(open.op, open.left, operand), start);
        }
        let Some((op, precedence)) = next else { return Some(operand) };
        self.open_operators.push(OpenOperator { op, precedence, left: operand, start });
        self.bump();
        None
    }

    #[inline]
    fn binary_operator(&self, loosest: u8) -> Option<(BinaryOp, u8)> {
        let TokenKind::Punct(punct) = self.token.kind else { return None };
        binary_operator(punct).filter(|&(_, precedence)| precedence >= loosest)
    }

    /// An operand, with the operators before and after it.
    pub(super) fn unary(&mut self) -> Result<ExprId> {
        let start = &self.token.span;
        let outer = std::mem::replace(&mut self.deepest, self.depth);
        let mut operand = self.primary()?;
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

    fn postfix(&mut self, mut operand: ExprId, start: Span) -> Result<ExprId> {
        while let Some(punct) = self.postfix_operator() {
            self.sink(HEAVY)?;
            self.bump();
            let kind = match punct {
                Punct::LeftBracket => {
                    self.descend(HEAVY - LIGHT)?;
                    let index = self.expression()?;
                    self.depth -= HEAVY - LIGHT;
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

    fn primary(&mut self) -> Result<ExprId> {
        match self.token.kind {
            TokenKind::Number(number) => Ok(self.leaf(ExprKind::Number(number))),
            TokenKind::Punct(Punct::LeftParen) if self.is_cast() => self.cast(),
            TokenKind::Punct(Punct::LeftParen) => self.parenthesized(),
            TokenKind::Punct(punct) => self.prefix(punct),
            TokenKind::Identifier(symbol) if matches!(self.word(), Some(Word::Name)) => {
                if self.is_next(Punct::LeftParen) {
                    self.call(symbol)
                } else if self.is_array_constructor() {
                    self.constructor()
                } else {
                    Ok(self.leaf(ExprKind::Name(symbol)))
                }
            }
            _ => self.other_primary(),
        }
    }

    fn other_primary(&mut self) -> Result<ExprId> {
        match (self.token.kind, self.word()) {
            (TokenKind::String(string), _) => Ok(self.leaf(ExprKind::String(string))),
            (_, Some(&Word::Bool(value))) => Ok(self.leaf(ExprKind::Bool(value))),
            (_, Some(Word::Qualifier(QualifierKind::Flag(Flags::NON_UNIFORM)))) => {
                let start = self.bump();
                let operand = self.nested(Self::parenthesized)?;
                Ok(self.node(ExprKind::NonUniform(operand), start))
            }
            (_, Some(Word::Type(_) | Word::Generic(_) | Word::Keyword(Keyword::SpirvType))) => self.constructor(),
            _ => Err(self.unexpected("an expression")),
        }
    }

    fn call(&mut self, symbol: Symbol) -> Result<ExprId> {
        let name = Name { symbol, span: self.bump() };
        let arguments = self.arguments()?;
        Ok(self.node(ExprKind::Call(name, arguments), name.span))
    }

    fn constructor(&mut self) -> Result<ExprId> {
        let start = self.token.span;
        self.descend(HEAVY - LIGHT)?;
        let ty = self.type_name()?;
        let ty = self.syntax.types.push(ty);
        let arguments = self.arguments()?;
        self.depth -= HEAVY - LIGHT;
        Ok(self.node(ExprKind::Construct(ty, arguments), start))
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
