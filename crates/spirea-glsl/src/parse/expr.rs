//! Expressions, by precedence climbing.

use smallvec::SmallVec;

use super::{Keyword, Parser, Result, Word};
use crate::arena::List;
use crate::preprocess::{Punct, TokenKind};
use crate::source::Span;
use crate::syntax::{Expr, ExprId, ExprKind, QualifierKind};
use crate::tree::{BinaryOp, Flags, UnaryOp};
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
    fn node(&mut self, kind: ExprKind, start: Span) -> ExprId {
        self.syntax.exprs.push(Expr { kind, span: self.since(start) })
    }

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
        let start = self.token.span;
        self.descend()?;
        let mut result = self.binary(0)?;
        if self.eat(Punct::Question) {
            let accept = self.expression()?;
            self.expect(Punct::Colon)?;
            let reject = self.assignment()?;
            result = self.node(ExprKind::Select(result, accept, reject), start);
        } else if let TokenKind::Punct(punct) = self.token.kind
            && let Some(op) = assignment_operator(punct)
        {
            self.bump();
            let value = self.assignment()?;
            result = self.node(ExprKind::Assign(op, result, value), start);
        }
        self.depth -= 1;
        Ok(result)
    }

    /// An expression whose operators have at least this precedence.
    pub(super) fn binary(&mut self, loosest: u8) -> Result<ExprId> {
        let start = self.token.span;
        let mut left = self.unary()?;
        while let TokenKind::Punct(punct) = self.token.kind
            && let Some((op, precedence)) = binary_operator(punct)
            && precedence >= loosest
        {
            self.bump();
            let right = self.nested(|it| it.binary(precedence + 1))?;
            left = self.node(ExprKind::Binary(op, left, right), start);
        }
        Ok(left)
    }

    fn unary(&mut self) -> Result<ExprId> {
        let TokenKind::Punct(punct) = self.token.kind else { return self.postfix() };
        let op = match punct {
            Punct::Plus => Some(UnaryOp::Plus),
            Punct::Minus => Some(UnaryOp::Negate),
            Punct::Bang => Some(UnaryOp::Not),
            Punct::Tilde => Some(UnaryOp::Complement),
            Punct::PlusPlus | Punct::MinusMinus => None,
            _ => return self.postfix(),
        };
        let start = self.bump();
        let operand = self.nested(Self::unary)?;
        let step = ExprKind::Step { op: step_operator(punct), operand, is_postfix: false };
        Ok(self.node(op.map_or(step, |op| ExprKind::Unary(op, operand)), start))
    }

    fn postfix(&mut self) -> Result<ExprId> {
        let (start, depth) = (self.token.span, self.depth);
        let mut operand = self.primary()?;
        while let TokenKind::Punct(punct @ (Punct::LeftBracket | Punct::Dot | Punct::PlusPlus | Punct::MinusMinus)) =
            self.token.kind
        {
            self.descend()?;
            self.bump();
            let kind = match punct {
                Punct::LeftBracket => {
                    let index = self.expression()?;
                    self.expect(Punct::RightBracket)?;
                    ExprKind::Index(operand, index)
                }
                Punct::Dot => {
                    let name = self.any_word()?;
                    if self.is(Punct::LeftParen) && self.source.symbols.text(name.symbol) == "length" {
                        self.bump();
                        self.expect(Punct::RightParen)?;
                        ExprKind::Length(operand)
                    } else {
                        ExprKind::Field(operand, name)
                    }
                }
                _ => ExprKind::Step { op: step_operator(punct), operand, is_postfix: true },
            };
            operand = self.node(kind, start);
        }
        self.depth = depth;
        Ok(operand)
    }

    fn primary(&mut self) -> Result<ExprId> {
        let start = self.token.span;
        let kind = match (self.token.kind, self.word) {
            (TokenKind::Punct(Punct::LeftParen), _) => return self.parenthesized(),
            (_, Some(Word::Name)) if self.is_next(Punct::LeftParen) => ExprKind::Call(self.name()?, self.arguments()?),
            (TokenKind::Identifier(symbol), Some(Word::Name)) if !self.is_array_constructor() => {
                self.leaf(ExprKind::Name(symbol))
            }
            (TokenKind::Number(number), _) => self.leaf(ExprKind::Number(number)),
            (TokenKind::String(string), _) => self.leaf(ExprKind::String(string)),
            (_, Some(Word::Bool(value))) => self.leaf(ExprKind::Bool(value)),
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

    fn leaf(&mut self, kind: ExprKind) -> ExprKind {
        self.bump();
        kind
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

    fn arguments(&mut self) -> Result<List<ExprId>> {
        self.expect(Punct::LeftParen)?;
        if matches!(self.word, Some(Word::Type(Type::Void))) && self.is_next(Punct::RightParen) {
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
        Ok(self.syntax.arguments.extend(items))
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
