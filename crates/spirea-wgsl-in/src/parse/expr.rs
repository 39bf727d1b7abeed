//! Expressions and types.

use smallvec::SmallVec;
use spirea_arena::{Handle, List};
use spirea_wgsl_spec::Keyword;

use super::Parser;
use crate::codes;
use crate::lex::Kind;
use crate::operator::{Binary, Logical, Unary};
use crate::source::{Failed, Outcome, Report, Span};
use crate::syntax::{Expr, Node, NodeId, NodeKind};

impl Parser<'_, '_> {
    pub(super) fn next_node(&self) -> NodeId {
        NodeId::from_index(self.syntax.nodes.len())
    }

    /// Adds a node that starts at `start` and ends with the last token taken.
    #[inline]
    pub(super) fn node(&mut self, kind: NodeKind, start: Span) -> NodeId {
        let span = self.since(start);
        self.syntax.nodes.push(Node { kind, span })
    }

    /// The nodes that `parse` adds.
    #[inline]
    pub(super) fn run_of(&mut self, parse: impl FnOnce(&mut Self) -> Outcome<NodeId>) -> Outcome<Expr> {
        let start = self.next_node();
        parse(self)?;
        Ok(Expr { start, end: self.next_node() })
    }

    pub(super) fn expr(&mut self) -> Outcome<Expr> {
        self.run_of(Self::expression)
    }

    pub(super) fn ty(&mut self) -> Outcome<Expr> {
        self.run_of(|parser| parser.templated_name("a type"))
    }

    pub(super) fn expression(&mut self) -> Outcome<NodeId> {
        let start = self.span();
        let mut left = self.unary()?;
        match self.peek() {
            Kind::Operator(op @ (Binary::And | Binary::Or | Binary::Xor)) => {
                while self.eat(Kind::Operator(op)) {
                    let right = self.unary()?;
                    left = self.node(NodeKind::Binary(op, left, right), start);
                }
            }
            Kind::Operator(_) | Kind::Decrement | Kind::Logical(_) => {
                left = self.relational(left, start)?;
                if let Kind::Logical(op) = self.peek() {
                    left = self.logical(op, left, start)?;
                }
            }
            _ => return Ok(left),
        }
        if matches!(self.peek(), Kind::Operator(_) | Kind::Logical(_)) {
            Err(self.needs_parentheses())
        } else {
            Ok(left)
        }
    }

    #[cold]
    fn needs_parentheses(&mut self) -> Failed {
        let message = format!("`{}` cannot follow the operator before it", &self.source[self.span().range()]);
        let report = Report::invalid(codes::SYNTAX, self.span(), message);
        self.reports.add(report.help("add parentheses to say which comes first"))
    }

    fn logical(&mut self, op: Logical, mut left: NodeId, start: Span) -> Outcome<NodeId> {
        while self.eat(Kind::Logical(op)) {
            let branch = self.node(NodeKind::Branch { op, left, end: left }, start);
            let right_start = self.span();
            let first = self.unary()?;
            let right = self.relational(first, right_start)?;
            let end = self.node(NodeKind::Logical { op, branch, right }, start);
            self.syntax.nodes[branch].kind = NodeKind::Branch { op, left, end };
            left = end;
        }
        Ok(left)
    }

    /// This and the next two go on from a first operand, which starts at `start`.
    fn relational(&mut self, first: NodeId, start: Span) -> Outcome<NodeId> {
        let left = self.shift_or_sum(first, start)?;
        let op = match self.peek() {
            Kind::Operator(op) if op.is_comparison() => op,
            _ => return Ok(left),
        };
        self.advance();
        let right_start = self.span();
        let first = self.unary()?;
        let right = self.shift_or_sum(first, right_start)?;
        Ok(self.node(NodeKind::Binary(op, left, right), start))
    }

    fn shift_or_sum(&mut self, first: NodeId, start: Span) -> Outcome<NodeId> {
        if let Kind::Operator(op @ (Binary::ShiftLeft | Binary::ShiftRight)) = self.peek() {
            self.advance();
            let right = self.unary()?;
            return Ok(self.node(NodeKind::Binary(op, first, right), start));
        }
        let mut left = self.product(first, start)?;
        loop {
            let op = match self.peek() {
                Kind::Operator(op @ (Binary::Add | Binary::Subtract)) => {
                    self.advance();
                    op
                }
                Kind::Decrement => {
                    self.take_half(Binary::Subtract);
                    Binary::Subtract
                }
                _ => return Ok(left),
            };
            let right_start = self.span();
            let first = self.unary()?;
            let right = self.product(first, right_start)?;
            left = self.node(NodeKind::Binary(op, left, right), start);
        }
    }

    #[inline]
    fn product(&mut self, mut left: NodeId, start: Span) -> Outcome<NodeId> {
        while let Kind::Operator(op @ (Binary::Multiply | Binary::Divide | Binary::Remainder)) = self.peek() {
            self.advance();
            let right = self.unary()?;
            left = self.node(NodeKind::Binary(op, left, right), start);
        }
        Ok(left)
    }

    /// Takes the first character of `--` or `&&`, where the grammar has no place for the whole.
    fn take_half(&mut self, other_half: Binary) {
        let token = &mut self.tokens[self.at];
        token.kind = Kind::Operator(other_half);
        token.span.start += 1;
    }

    pub(super) fn unary(&mut self) -> Outcome<NodeId> {
        let start = self.span();
        let mut base = match self.peek() {
            Kind::Name => self.name_or_call()?,
            Kind::Number => {
                let index = self.advance().index;
                self.node(NodeKind::Number(index), start)
            }
            Kind::Keyword(word @ (Keyword::True | Keyword::False)) => {
                self.advance();
                self.node(NodeKind::Bool(word == Keyword::True), start)
            }
            Kind::OpenParen => {
                self.advance();
                let inner = self.nested_expression(Self::expression)?;
                self.expect(Kind::CloseParen, "`)`")?;
                inner
            }
            _ => return self.prefixed(),
        };
        loop {
            let kind = if self.eat(Kind::Dot) {
                NodeKind::Member(base, self.name("the name of a member")?.symbol)
            } else if self.eat(Kind::OpenBracket) {
                let index = self.nested_expression(Self::expression)?;
                self.expect(Kind::CloseBracket, "`]`")?;
                NodeKind::Index(base, index)
            } else {
                return Ok(base);
            };
            base = self.node(kind, start);
        }
    }

    fn prefixed(&mut self) -> Outcome<NodeId> {
        let mut prefixes = SmallVec::<[(fn(NodeId) -> NodeKind, Span); 2]>::new();
        loop {
            let (kind, span) = (self.peek(), self.span());
            let make: fn(NodeId) -> NodeKind = match kind {
                Kind::Operator(Binary::Subtract) | Kind::Decrement => |it| NodeKind::Unary(Unary::Negate, it),
                Kind::Bang => |it| NodeKind::Unary(Unary::Not, it),
                Kind::Tilde => |it| NodeKind::Unary(Unary::Complement, it),
                Kind::Operator(Binary::Multiply) => NodeKind::Indirection,
                Kind::Operator(Binary::And) | Kind::Logical(Logical::And) => NodeKind::AddressOf,
                _ => break,
            };
            match kind {
                Kind::Decrement => self.take_half(Binary::Subtract),
                Kind::Logical(_) => self.take_half(Binary::And),
                _ => self.at += 1,
            }
            prefixes.push((make, span));
        }
        if prefixes.is_empty() {
            return Err(self.expected("an expression"));
        }
        let operand = self.unary()?;
        Ok(prefixes.into_iter().rfold(operand, |operand, (make, span)| self.node(make(operand), span)))
    }

    #[inline]
    fn name_or_call(&mut self) -> Outcome<NodeId> {
        let start = self.span();
        let name = self.templated_name("a name")?;
        if !self.eat(Kind::OpenParen) {
            return Ok(name);
        }
        let arguments = self.operands(Kind::CloseParen, "`,` or `)`")?;
        Ok(self.node(NodeKind::Call(name, arguments), start))
    }

    #[inline]
    fn templated_name(&mut self, wanted: &str) -> Outcome<NodeId> {
        let name = self.name(wanted)?;
        let mut template = List::EMPTY;
        if self.opens_template()? {
            template = self.operands(Kind::CloseTemplate, "`,` or `>`")?;
        }
        Ok(self.node(NodeKind::Name(name.symbol, template), name.span))
    }

    /// Takes the `<` of a template list, if one is next.
    #[inline]
    pub(super) fn opens_template(&mut self) -> Outcome<bool> {
        let is_open = self.eat(Kind::OpenTemplate);
        if is_open && self.peek() == Kind::CloseTemplate {
            Err(self.expected("a template argument"))
        } else {
            Ok(is_open)
        }
    }

    fn operands(&mut self, close: Kind, wanted: &str) -> Outcome<List<NodeId>> {
        let first = self.open_operands.len();
        let parsed = self.nested_expression(|parser| {
            parser.separated(close, wanted, |parser| parser.expression().map(|it| parser.open_operands.push(it)))
        });
        let list = self.syntax.operands.extend_from_slice(&self.open_operands[first..]);
        self.open_operands.truncate(first);
        parsed.map(|()| list)
    }

    /// A list in which each expression stands by itself, up to and with `close`. It cannot be inside another.
    pub(super) fn exprs(&mut self, close: Kind, wanted: &str) -> Outcome<List<Expr>> {
        let mut list = self.syntax.exprs.extend([]);
        self.separated(close, wanted, |parser| parser.expr().map(|it| list = parser.syntax.exprs.append(list, it)))?;
        Ok(list)
    }
}
