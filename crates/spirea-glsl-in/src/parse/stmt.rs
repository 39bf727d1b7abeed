//! Statements.

use smallvec::SmallVec;
use spirea_arena::{Key, List};

use super::{HEAVY, Keyword, LIGHT, Parser, Result, Word};
use crate::availability::{NEVER, since};
use crate::operator::Jump;
use crate::preprocess::{Punct, TokenKind};
use crate::qualifiers::Flags;
use crate::syntax::{Arm, Attribute, ExprId, Loop, QualifierKind, Stmt};

impl Parser<'_> {
    /// A declaration at the top level.
    pub(super) fn item(&mut self) -> Result<Stmt> {
        if self.is(Punct::Semicolon) {
            let span = self.token.span;
            if self.source.version.is_at_least(460, NEVER) {
                self.bump();
                return Ok(Stmt::Empty);
            }
            let report = since(460, NEVER).report(self.source.version, span, &"a `;` that ends no declaration");
            return Err(report.help("remove it"));
        }
        let attributes = self.attributes()?;
        self.declaration(attributes)
    }

    /// `{ statements }`.
    pub(super) fn block(&mut self) -> Result<List<Stmt>> {
        self.expect(Punct::LeftBrace)?;
        let first = self.open_statements.len();
        while !self.is(Punct::RightBrace) && self.token.kind != TokenKind::End {
            let statement = self.recovering(Self::statement);
            self.open_statements.push(statement);
        }
        if !self.eat(Punct::RightBrace) && self.syntax.errors.is_empty() {
            let report = self.missing(Punct::RightBrace);
            self.open_statements.push(Stmt::Error(self.syntax.errors.push(report)));
        }
        let statements = self.syntax.stmts.extend_from_slice(&self.open_statements[first..]);
        self.open_statements.truncate(first);
        Ok(statements)
    }

    fn statement(&mut self) -> Result<Stmt> {
        let attributes = self.attributes()?;
        match self.word() {
            None if self.is(Punct::LeftBrace) => self.branch(),
            Some(Word::Keyword(Keyword::If)) => self.if_chain(attributes),
            Some(&Word::Keyword(keyword @ (Keyword::For | Keyword::While | Keyword::Do))) => {
                self.repeat(keyword, attributes)
            }
            Some(Word::Keyword(Keyword::Switch)) => self.switch(attributes),
            _ if !attributes.is_empty() => Err(self.unexpected("a loop, an `if` or a `switch` after the attributes")),
            Some(&Word::Keyword(keyword @ (Keyword::Case | Keyword::Default))) => self.label(keyword),
            Some(Word::Keyword(Keyword::Return)) => self.return_statement(),
            Some(&Word::Jump(jump)) => self.jump(jump),
            _ => self.simple_statement(),
        }
    }

    /// A statement inside another. Its braces, if it has any, are part of the same level.
    fn branch(&mut self) -> Result<Stmt> {
        self.descend(LIGHT)?;
        let start = self.token.span;
        let statement = if self.is(Punct::LeftBrace) {
            self.block().map(|list| Stmt::Block(list, start))
        } else {
            self.statement()
        };
        self.depth -= LIGHT;
        statement
    }

    fn switch(&mut self, attributes: List<Attribute>) -> Result<Stmt> {
        self.bump();
        Ok(Stmt::Switch { selector: self.parenthesized()?, body: self.nested(Self::block)?, attributes })
    }

    fn label(&mut self, keyword: Keyword) -> Result<Stmt> {
        let start = self.bump();
        let label = if keyword == Keyword::Case { Some(self.expression()?) } else { None };
        self.expect(Punct::Colon)?;
        Ok(Stmt::Case(label, self.since(start)))
    }

    fn return_statement(&mut self) -> Result<Stmt> {
        let span = self.bump();
        let value = self.expression_unless(Punct::Semicolon)?;
        self.expect(Punct::Semicolon)?;
        Ok(Stmt::Return(value, span))
    }

    fn jump(&mut self, jump: Jump) -> Result<Stmt> {
        let span = self.bump();
        self.expect(Punct::Semicolon)?;
        Ok(Stmt::Jump(jump, span))
    }

    /// A declaration, an expression or nothing, and a semicolon.
    fn simple_statement(&mut self) -> Result<Stmt> {
        if self.is_declaration() {
            return self.declaration(List::EMPTY);
        }
        let statement = self.expression_unless(Punct::Semicolon)?.map_or(Stmt::Empty, Stmt::Expr);
        self.expect(Punct::Semicolon)?;
        Ok(statement)
    }

    pub(super) fn expression_unless(&mut self, end: Punct) -> Result<Option<ExprId>> {
        if self.is(end) { Ok(None) } else { self.expression().map(Some) }
    }

    fn is_declaration(&self) -> bool {
        let after_type = |at| self.kind_at(self.after_brackets(at));
        let is_call = |at| after_type(at) == TokenKind::Punct(Punct::LeftParen);
        match self.word() {
            Some(Word::Name) => matches!(after_type(self.at + 1), TokenKind::Identifier(_)),
            Some(Word::Type(_) | Word::Qualifier(QualifierKind::Flag(Flags::NON_UNIFORM))) => !is_call(self.at + 1),
            Some(Word::Generic(_)) => {
                let ends = |&at: &usize| {
                    matches!(self.kind_at(at), TokenKind::Punct(Punct::Greater | Punct::Semicolon) | TokenKind::End)
                };
                !(self.at..).find(ends).is_some_and(|at| is_call(at + 1))
            }
            Some(&Word::Keyword(keyword)) => keyword != Keyword::Else,
            Some(Word::Qualifier(_) | Word::Spirv(_) | Word::Tensor(_)) => true,
            _ => false,
        }
    }

    fn loop_body(&mut self) -> Result<Key<Stmt>> {
        self.descend(HEAVY - LIGHT)?;
        let statement = self.branch()?;
        self.depth -= HEAVY - LIGHT;
        Ok(self.syntax.stmts.push(statement))
    }

    fn if_chain(&mut self, attributes: List<Attribute>) -> Result<Stmt> {
        let mut arms = SmallVec::<[Arm; 2]>::new();
        let mut has_else = true;
        while has_else && self.eat_keyword(Keyword::If) {
            arms.push(Arm { condition: self.parenthesized()?, body: self.branch()? });
            has_else = self.eat_keyword(Keyword::Else);
        }
        let otherwise = if has_else { Some(self.branch()?) } else { None };
        let otherwise = otherwise.map(|statement| self.syntax.stmts.push(statement));
        Ok(Stmt::If { arms: self.syntax.arms.extend_from_slice(&arms), otherwise, attributes })
    }

    fn repeat(&mut self, keyword: Keyword, attributes: List<Attribute>) -> Result<Stmt> {
        let span = self.bump();
        let (mut start, mut step) = (None, None);
        if keyword == Keyword::Do {
            let body = self.loop_body()?;
            if !self.eat_keyword(Keyword::While) {
                return Err(self.unexpected("`while`"));
            }
            let condition = Stmt::Expr(self.parenthesized()?);
            self.expect(Punct::Semicolon)?;
            let condition = Some(self.syntax.stmts.push(condition));
            return Ok(Stmt::Loop(Loop { start, condition, step, body, tests_first: false, span, attributes }));
        }
        self.expect(Punct::LeftParen)?;
        let condition = if keyword == Keyword::For {
            let statement = self.nested(Self::simple_statement)?;
            start = Some(self.syntax.stmts.push(statement));
            let condition = if self.is(Punct::Semicolon) { None } else { Some(self.condition()?) };
            self.expect(Punct::Semicolon)?;
            step = self.expression_unless(Punct::RightParen)?;
            condition
        } else {
            Some(self.condition()?)
        };
        self.expect(Punct::RightParen)?;
        Ok(Stmt::Loop(Loop { start, condition, step, body: self.loop_body()?, tests_first: true, span, attributes }))
    }

    fn condition(&mut self) -> Result<Key<Stmt>> {
        let condition = if self.is_declaration() { self.condition_variable()? } else { Stmt::Expr(self.expression()?) };
        Ok(self.syntax.stmts.push(condition))
    }

    /// `[[a, b(1)]]`, if it is there.
    #[inline]
    pub(super) fn attributes(&mut self) -> Result<List<Attribute>> {
        if self.is(Punct::LeftBracket) { self.attribute_lists() } else { Ok(List::EMPTY) }
    }

    #[cold]
    fn attribute_lists(&mut self) -> Result<List<Attribute>> {
        let mut attributes = Vec::new();
        while self.eat(Punct::LeftBracket) {
            self.expect(Punct::LeftBracket)?;
            loop {
                let name = self.any_word()?;
                let argument = if self.is(Punct::LeftParen) { Some(self.parenthesized()?) } else { None };
                attributes.push(Attribute { name, argument });
                if !self.eat(Punct::Comma) {
                    break;
                }
            }
            self.expect(Punct::RightBracket)?;
            self.expect(Punct::RightBracket)?;
        }
        Ok(self.syntax.attributes.extend(attributes))
    }
}
