//! Recursive descent from tokens to [`Syntax`]. After an error it goes on with the next statement or declaration.

mod attribute;
mod declaration;
mod expr;
mod statement;

use std::fmt::Display;

use spirea_arena::{Arena, Handle, Pool};

use crate::lex::{Kind, Symbol, Token, Tokens};
use crate::source::{Failed, Outcome, Report, Reports, Span};
use crate::syntax::{Name, NodeId, Statement, Syntax};
use crate::{codes, limits};

struct Parser<'a, 'r> {
    source: &'a str,
    reports: &'r mut Reports,
    tokens: Vec<Token>,
    /// The index of the next token, which is never past the last.
    at: usize,
    syntax: Syntax<'a>,
    /// The items of the lists that are open, innermost last.
    open_operands: Vec<NodeId>,
    open_statements: Vec<Statement>,
    expression_depth: u32,
    statement_depth: u32,
}

pub(crate) fn parse<'a>(source: &'a str, tokens: Tokens<'a>, reports: &mut Reports) -> Syntax<'a> {
    let Tokens { tokens, symbols, numbers } = tokens;
    let count = tokens.len();
    let syntax = Syntax {
        symbols,
        numbers,
        enables: Vec::new(),
        requirements: Vec::new(),
        filters: Vec::new(),
        declarations: Arena::with_capacity(16),
        functions: Arena::default(),
        variables: Arena::with_capacity(count / 24 + 4),
        members: Pool::default(),
        attributes: Pool::with_capacity(16),
        statements: Pool::with_capacity(count / 12),
        loops: Pool::default(),
        cases: Pool::default(),
        exprs: Pool::with_capacity(16),
        nodes: Arena::with_capacity(count * 5 / 8),
        operands: Pool::with_capacity(count / 6),
    };
    let mut parser = Parser {
        source,
        reports,
        tokens,
        at: 0,
        syntax,
        open_operands: Vec::with_capacity(16),
        open_statements: Vec::with_capacity(16),
        expression_depth: 0,
        statement_depth: 0,
    };
    parser.module();
    parser.syntax
}

impl Parser<'_, '_> {
    #[inline]
    fn peek(&self) -> Kind {
        self.tokens[self.at].kind
    }

    /// Of the next token.
    #[inline]
    fn span(&self) -> Span {
        self.tokens[self.at].span
    }

    /// From `start` to the last token taken.
    #[inline]
    fn since(&self, start: Span) -> Span {
        start.to(self.tokens[self.at - 1].span)
    }

    /// Takes a token that is known not to be the end.
    #[inline]
    fn advance(&mut self) -> Token {
        self.at += 1;
        self.tokens[self.at - 1]
    }

    #[inline]
    fn eat(&mut self, kind: Kind) -> bool {
        let is_next = self.peek() == kind;
        self.at += usize::from(is_next);
        is_next
    }

    #[inline]
    fn expect(&mut self, kind: Kind, wanted: &str) -> Outcome {
        if self.eat(kind) { Ok(()) } else { Err(self.expected(wanted)) }
    }

    #[inline]
    fn name(&mut self, wanted: &str) -> Outcome<Name> {
        if self.peek() != Kind::Name {
            return Err(self.expected(wanted));
        }
        let token = self.advance();
        Ok(Name { symbol: Symbol::from_index(token.index as usize), span: token.span })
    }

    /// Items with commas between them and perhaps after them, up to and with `close`.
    #[inline]
    fn separated(&mut self, close: Kind, wanted: &str, mut item: impl FnMut(&mut Self) -> Outcome) -> Outcome {
        while !self.eat(close) {
            item(self)?;
            if !self.eat(Kind::Comma) {
                return self.expect(close, wanted);
            }
        }
        Ok(())
    }

    #[cold]
    fn expected(&mut self, wanted: &str) -> Failed {
        let found = match self.peek() {
            Kind::Error => return Failed,
            Kind::End => "the end of the source".to_owned(),
            _ => format!("`{}`", &self.source[self.span().range()]),
        };
        let mut report = Report::invalid(codes::SYNTAX, self.span(), format!("expected {wanted}, found {found}"));
        let last = self.tokens[self.at.saturating_sub(1)];
        report = match (wanted, last.kind, self.peek()) {
            ("`;`", ..) => report.related(last.span, "add `;` after this"),
            ("`=`", Kind::Name, Kind::Name) | ("a declaration" | "`:`", _, Kind::Name) => {
                report.help("a type goes after its name, as in `var x: f32` and `fn f(x: f32) -> f32`")
            }
            ("`{`", Kind::CloseParen | Kind::Keyword(_), _) => report.help("WGSL needs braces even for one statement"),
            ("`,` or `}`", _, Kind::Semicolon) => report.help("members have `,` between them"),
            _ => report,
        };
        self.reports.add(report)
    }

    #[cold]
    fn error(&mut self, span: Span, message: impl Display) -> Failed {
        self.reports.error(codes::SYNTAX, span, message)
    }

    /// Gives up on the source, since what follows would only repeat the error.
    #[cold]
    fn too_deep(&mut self, what: &str, limit: u32) -> Failed {
        let report = Report::invalid(codes::LIMIT, self.span(), format!("{what} are nested more than {limit} deep"));
        self.give_up();
        self.reports.add(report)
    }

    fn give_up(&mut self) {
        self.at = self.tokens.len() - 1;
    }

    #[inline]
    fn nested_expression<T>(&mut self, parse: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        if self.expression_depth == limits::EXPRESSION_DEPTH {
            return Err(self.too_deep("expressions", limits::EXPRESSION_DEPTH));
        }
        self.expression_depth += 1;
        let parsed = parse(self);
        self.expression_depth -= 1;
        parsed
    }

    fn nested_statement<T>(&mut self, parse: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        if self.statement_depth == limits::STATEMENT_DEPTH {
            return Err(self.too_deep("blocks and `else if`s", limits::STATEMENT_DEPTH));
        }
        self.statement_depth += 1;
        let parsed = parse(self);
        self.statement_depth -= 1;
        parsed
    }

    /// Passes over the statement or the declaration that starts at the token `start`, up to the `}` of its block.
    #[cold]
    fn skip_from(&mut self, start: usize) {
        use spirea_wgsl_spec::Keyword::{Else, For};
        if self.reports.is_full() || self.peek() == Kind::End {
            return self.give_up();
        }
        self.at = start;
        let (mut depth, mut is_in_header) = (0_u32, false);
        loop {
            match self.peek() {
                Kind::End => return,
                Kind::CloseBrace if depth == 0 => return,
                _ => {}
            }
            match self.advance().kind {
                Kind::Keyword(For) => is_in_header = true,
                Kind::OpenBrace => depth += 1,
                Kind::CloseBrace if depth == 1 && self.peek() != Kind::Keyword(Else) => return,
                Kind::CloseBrace => depth -= 1,
                Kind::Semicolon if depth == 0 && !is_in_header => return,
                _ => {}
            }
        }
    }
}
