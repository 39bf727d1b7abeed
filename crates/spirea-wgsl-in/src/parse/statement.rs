//! Statements.

use spirea_arena::List;
use spirea_number::Number;
use spirea_wgsl_spec::Keyword;

use super::Parser;
use crate::codes;
use crate::lex::Kind;
use crate::operator::{Binary, Logical};
use crate::source::{Failed, Outcome};
use crate::syntax::{Attribute, Block, Case, Loop, NodeKind, Run, Statement, StatementKind, VariableKind};
use crate::types::Scalar;

impl Parser<'_, '_> {
    pub(super) fn block(&mut self) -> Outcome<Block> {
        let attributes = self.attributes()?;
        self.block_with(attributes)
    }

    fn block_with(&mut self, attributes: List<Attribute>) -> Outcome<Block> {
        self.expect(Kind::OpenBrace, "`{`")?;
        let statements = self.nested_statement(|parser| parser.statements(Kind::CloseBrace))?;
        self.expect(Kind::CloseBrace, "`}`")?;
        Ok(Block { attributes, statements })
    }

    /// Up to a `}` or to `end`.
    fn statements(&mut self, end: Kind) -> Outcome<List<Statement>> {
        let first = self.open_statements.len();
        let mut outcome = Ok(());
        while !matches!(self.peek(), Kind::CloseBrace | Kind::End) && self.peek() != end {
            let start = self.at;
            outcome = if self.eat(Kind::Semicolon) { Ok(()) } else { self.statement() };
            if outcome.is_err() {
                self.skip_from(start);
            }
        }
        let list = self.syntax.statements.extend_from_slice(&self.open_statements[first..]);
        self.open_statements.truncate(first);
        // What has been skipped to the end of the source may have had the `}` that is missing.
        if outcome.is_err() && self.peek() == Kind::End { Err(Failed) } else { Ok(list) }
    }

    fn statement(&mut self) -> Outcome {
        let mut attributes = self.attributes()?;
        let span = self.span();
        let kind = match self.peek() {
            Kind::OpenBrace => {
                self.block_with(std::mem::replace(&mut attributes, List::EMPTY)).map(StatementKind::Block)
            }
            Kind::Keyword(Keyword::If) => self.if_statement(),
            Kind::Keyword(Keyword::Switch) => self.switch_statement(),
            Kind::Keyword(word @ (Keyword::Loop | Keyword::While | Keyword::For)) => self.loop_statement(word),
            _ => self.no_attributes(attributes).and_then(|()| self.simple_statement()),
        }?;
        self.open_statements.push(Statement { kind, attributes, span });
        Ok(())
    }

    /// One that ends with `;`.
    fn simple_statement(&mut self) -> Outcome<StatementKind> {
        use Keyword::{Break, ConstAssert, Continue, Discard, If, Return};
        let kind = match self.peek() {
            Kind::Keyword(word @ (Break | ConstAssert | Continue | Discard | Return)) => {
                self.advance();
                match word {
                    Break if self.eat(Kind::Keyword(If)) => StatementKind::BreakIf(self.expr()?),
                    Break => StatementKind::Break,
                    ConstAssert => StatementKind::Assertion(self.expr()?),
                    Continue => StatementKind::Continue,
                    Discard => StatementKind::Discard,
                    _ if self.peek() == Kind::Semicolon => StatementKind::Return(None),
                    _ => StatementKind::Return(Some(self.expr()?)),
                }
            }
            _ => self.declaration_or_update()?,
        };
        self.expect(Kind::Semicolon, "`;`")?;
        Ok(kind)
    }

    fn declaration_or_update(&mut self) -> Outcome<StatementKind> {
        let kind = match self.peek() {
            Kind::Keyword(Keyword::Let) => VariableKind::Let,
            Kind::Keyword(Keyword::Var) => VariableKind::Var,
            Kind::Keyword(Keyword::Const) => VariableKind::Const,
            _ => return self.update(),
        };
        self.variable(kind, List::EMPTY).map(StatementKind::Declare)
    }

    /// An assignment, an increment, a decrement or a call.
    fn update(&mut self) -> Outcome<StatementKind> {
        let (first, span) = (self.peek(), self.span());
        match first {
            Kind::Underscore => {
                self.advance();
                self.expect(Kind::Assign, "`=`")?;
                return self.expr().map(StatementKind::Evaluate);
            }
            Kind::Name | Kind::OpenParen | Kind::Operator(Binary::Multiply | Binary::And) => {}
            Kind::Logical(Logical::And) => {}
            _ => return Err(self.expected("a statement")),
        }
        let target = self.run_of(Self::unary)?;
        let (op, is_step) = match self.peek() {
            Kind::Assign => {
                self.advance();
                return Ok(StatementKind::Assign { target, value: self.expr()?, is_step: false });
            }
            Kind::Compound(op) => (op, false),
            Kind::Increment => (Binary::Add, true),
            Kind::Decrement => (Binary::Subtract, true),
            _ if first == Kind::Name && matches!(self.syntax.nodes[target.root()].kind, NodeKind::Call(..)) => {
                return Ok(StatementKind::Call(target));
            }
            _ => return Err(self.expected("`=`")),
        };
        let value = self.run_of(|parser| {
            let left = parser.node(NodeKind::Target(target.root()), span);
            let operator = parser.advance().span;
            let right = if is_step {
                parser.syntax.numbers.push(Number::from_bits(Scalar::AbstractInt.number_type(), 1));
                parser.node(NodeKind::Number(parser.syntax.numbers.len() as u32 - 1), operator)
            } else {
                parser.expression()?
            };
            Ok(parser.node(NodeKind::Binary(op, left, right), span))
        })?;
        Ok(StatementKind::Assign { target, value, is_step })
    }

    /// A list of the one statement that `parse` reads.
    fn single(&mut self, parse: fn(&mut Self) -> Outcome<StatementKind>) -> Outcome<List<Statement>> {
        let span = self.span();
        let kind = parse(self)?;
        Ok(self.syntax.statements.push(Statement { kind, attributes: List::EMPTY, span }).into())
    }

    fn if_statement(&mut self) -> Outcome<StatementKind> {
        self.advance();
        let condition = self.expr()?;
        let accept = self.block()?;
        let reject = if !self.eat(Kind::Keyword(Keyword::Else)) {
            Block::EMPTY
        } else if self.peek() == Kind::Keyword(Keyword::If) {
            Block::of(self.nested_statement(|parser| parser.single(Self::if_statement))?)
        } else {
            self.block()?
        };
        Ok(StatementKind::If { condition, accept, reject })
    }

    fn switch_statement(&mut self) -> Outcome<StatementKind> {
        self.advance();
        let selector = self.expr()?;
        let attributes = self.attributes()?;
        self.expect(Kind::OpenBrace, "`{`")?;
        let mut cases = Vec::new();
        while !self.eat(Kind::CloseBrace) {
            let mut case = self.selectors()?;
            self.eat(Kind::Colon);
            case.body = self.block()?;
            cases.push(case);
        }
        Ok(StatementKind::Switch { selector, attributes, cases: self.syntax.cases.extend(cases) })
    }

    fn selectors(&mut self) -> Outcome<Case> {
        let mut case = Case { selectors: List::EMPTY, default: None, body: Block::EMPTY };
        if self.peek() == Kind::Keyword(Keyword::Default) {
            return Ok(Case { default: Some(self.advance().span), ..case });
        }
        self.expect(Kind::Keyword(Keyword::Case), "`case`, `default` or `}`")?;
        loop {
            if self.peek() != Kind::Keyword(Keyword::Default) {
                let selector = self.expr()?;
                case.selectors = self.syntax.exprs.append(case.selectors, selector);
            } else if case.default.replace(self.advance().span).is_some() {
                self.reports.error(codes::SWITCH, self.tokens[self.at - 1].span, "this case has `default` twice");
            }
            if !self.eat(Kind::Comma) || matches!(self.peek(), Kind::Colon | Kind::OpenBrace | Kind::At) {
                return Ok(case);
            }
        }
    }

    fn loop_statement(&mut self, word: Keyword) -> Outcome<StatementKind> {
        self.advance();
        let start = self.next_node();
        let mut it = Loop {
            initializer: List::EMPTY,
            condition: None,
            body: Block::EMPTY,
            continuing: Block::EMPTY,
            is_for: word == Keyword::For,
            nodes: Run { start, end: start },
        };
        match word {
            Keyword::For => self.for_header(&mut it)?,
            Keyword::While => it.condition = Some(self.expr()?),
            _ => self.loop_body(&mut it)?,
        }
        if word != Keyword::Loop {
            it.body = self.block()?;
        }
        it.nodes.end = self.next_node();
        Ok(StatementKind::Loop(self.syntax.loops.push(it)))
    }

    fn for_header(&mut self, it: &mut Loop) -> Outcome {
        self.expect(Kind::OpenParen, "`(`")?;
        if self.peek() != Kind::Semicolon {
            it.initializer = self.single(Self::declaration_or_update)?;
        }
        self.expect(Kind::Semicolon, "`;`")?;
        it.nodes.start = self.next_node();
        if self.peek() != Kind::Semicolon {
            it.condition = Some(self.expr()?);
        }
        self.expect(Kind::Semicolon, "`;`")?;
        if self.peek() != Kind::CloseParen {
            it.continuing = Block::of(self.single(Self::update)?);
        }
        self.expect(Kind::CloseParen, "`)`")
    }

    fn loop_body(&mut self, it: &mut Loop) -> Outcome {
        const CONTINUING: Kind = Kind::Keyword(Keyword::Continuing);
        it.body.attributes = self.attributes()?;
        self.expect(Kind::OpenBrace, "`{`")?;
        it.body.statements = self.nested_statement(|parser| parser.statements(CONTINUING))?;
        if self.eat(CONTINUING) {
            it.continuing = self.block()?;
        }
        self.expect(Kind::CloseBrace, "`}`")
    }
}
