//! From tokens to the syntax tree, by recursive descent. It needs no symbol table: the checker tells types from names.

mod declaration;
mod expr;
mod keywords;
mod stmt;

pub(crate) use keywords::{DOUBLE, FLOAT16, INT8, INT16, INT64, keyword_needs};
use keywords::{Keyword, Meaning, Word};

use crate::codes;
use crate::preprocess::{Preprocessed, Punct, Token, TokenKind};
use crate::source::{Report, Span};
use crate::syntax::{Name, Stmt, Syntax};

/// How deeply statements, expressions and types may nest, all together. It bounds the recursion of every later pass.
const MAX_DEPTH: u32 = 200;
const MAX_ERRORS: usize = 20;

type Result<T> = std::result::Result<T, Report>;

struct Parser<'a> {
    source: &'a Preprocessed,
    syntax: Syntax,
    at: usize,
    token: Token,
    /// What the current token means, if it is a word.
    word: Option<Word>,
    /// By symbol, once it has been met.
    meanings: Vec<Option<Meaning>>,
    depth: u32,
    /// The statements of the blocks that are still open.
    open_statements: Vec<Stmt>,
}

pub(crate) fn parse(source: &Preprocessed) -> Syntax {
    let count = source.tokens.len();
    let mut parser = Parser {
        source,
        syntax: Syntax::with_room_for(count),
        at: 0,
        token: source.tokens[0],
        word: None,
        meanings: vec![None; source.symbols.count()],
        depth: 0,
        open_statements: Vec::with_capacity(32),
    };
    parser.go_to(0);
    while parser.token.kind != TokenKind::End {
        let item = parser.recovering(Parser::item);
        parser.syntax.items.push(item);
    }
    parser.syntax
}

impl Parser<'_> {
    #[inline]
    fn go_to(&mut self, at: usize) {
        self.at = at.min(self.source.tokens.len() - 1);
        self.token = self.source.tokens[self.at];
        self.word = self.word_of(self.token);
    }

    #[inline]
    fn word_of(&mut self, token: Token) -> Option<Word> {
        let TokenKind::Identifier(symbol) = token.kind else { return None };
        let source = self.source;
        let (word, needs) =
            *self.meanings[symbol.index()].get_or_insert_with(|| keywords::meaning(source.symbols.text(symbol)));
        if needs.is_in_language(source.version, source.extensions.at(token.span)) {
            return Some(word);
        }
        Some(keywords::when_unavailable(source.symbols.text(symbol), word, source.version))
    }

    /// Moves past the current token, and gives its span.
    fn bump(&mut self) -> Span {
        let span = self.token.span;
        self.go_to(self.at + 1);
        span
    }

    fn kind_at(&self, at: usize) -> TokenKind {
        self.source.tokens.get(at).map_or(TokenKind::End, |token| token.kind)
    }

    /// From `start` to the end of the last token read.
    fn since(&self, start: Span) -> Span {
        start.to(self.source.tokens[self.at.saturating_sub(1)].span)
    }

    fn is(&self, punct: Punct) -> bool {
        self.token.kind == TokenKind::Punct(punct)
    }

    fn is_next(&self, punct: Punct) -> bool {
        self.kind_at(self.at + 1) == TokenKind::Punct(punct)
    }

    #[inline]
    fn eat(&mut self, punct: Punct) -> bool {
        let is_there = self.is(punct);
        if is_there {
            self.bump();
        }
        is_there
    }

    fn eat_keyword(&mut self, keyword: Keyword) -> bool {
        let is_there = matches!(self.word, Some(Word::Keyword(it)) if it == keyword);
        if is_there {
            self.bump();
        }
        is_there
    }

    #[inline]
    fn expect(&mut self, punct: Punct) -> Result<()> {
        if self.eat(punct) { Ok(()) } else { Err(self.missing(punct)) }
    }

    fn name(&mut self) -> Result<Name> {
        match self.word {
            Some(Word::Name) => self.any_word(),
            _ => Err(self.unexpected("a name")),
        }
    }

    /// A name where a keyword means nothing special.
    fn any_word(&mut self) -> Result<Name> {
        match self.token.kind {
            TokenKind::Identifier(symbol) => Ok(Name { symbol, span: self.bump() }),
            _ => Err(self.unexpected("a name")),
        }
    }

    /// The position after the `[...]` groups that start at `at`.
    fn after_brackets(&self, mut at: usize) -> usize {
        let mut depth = 0;
        loop {
            match self.kind_at(at) {
                TokenKind::Punct(Punct::LeftBracket) if depth < MAX_DEPTH => depth += 1,
                TokenKind::Punct(Punct::LeftBracket | Punct::Semicolon) | TokenKind::End => return at,
                _ if depth == 0 => return at,
                TokenKind::Punct(Punct::RightBracket) => depth -= 1,
                _ => {}
            }
            at += 1;
        }
    }

    /// Goes one level deeper. The caller restores `depth`, and after an error [`Self::recovering`] does.
    #[inline]
    fn descend(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth <= MAX_DEPTH {
            return Ok(());
        }
        Err(Report::invalid(codes::LIMIT, self.token.span, format!("this is nested more than {MAX_DEPTH} levels deep")))
    }

    #[inline]
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.descend()?;
        let result = parse(self);
        self.depth -= 1;
        result
    }

    /// Parses a statement or a declaration. After an error, it skips to where the next one should start.
    fn recovering(&mut self, parse: fn(&mut Self) -> Result<Stmt>) -> Stmt {
        let (start, depth) = (self.at, self.depth);
        parse(self).unwrap_or_else(|report| {
            self.depth = depth;
            self.skip_statement(start);
            if self.syntax.errors.len() == MAX_ERRORS {
                self.go_to(usize::MAX);
            }
            Stmt::Error(self.syntax.errors.push(report))
        })
    }

    #[cold]
    fn skip_statement(&mut self, start: usize) {
        let (mut at, mut braces, mut parentheses) = (start, 0_u32, 0_u32);
        let is_for = self.source.sources.text(self.source.tokens[start].span) == "for";
        loop {
            let kind = self.kind_at(at);
            match kind {
                TokenKind::End => break,
                TokenKind::Punct(Punct::LeftBrace) => (braces, parentheses) = (braces + 1, 0),
                TokenKind::Punct(Punct::RightBrace) if braces == 0 && at > start => break,
                TokenKind::Punct(Punct::RightBrace) => braces = braces.saturating_sub(1),
                TokenKind::Punct(Punct::LeftParen) if is_for => parentheses += 1,
                TokenKind::Punct(Punct::RightParen) => parentheses = parentheses.saturating_sub(1),
                _ => {}
            }
            at += 1;
            let is_end = match kind {
                TokenKind::Punct(Punct::Semicolon) => parentheses == 0,
                // An instance name may follow a block.
                TokenKind::Punct(Punct::RightBrace) => self.kind_at(at + 1) != TokenKind::Punct(Punct::Semicolon),
                _ => false,
            };
            if is_end && braces == 0 && at > self.at {
                break;
            }
        }
        self.go_to(at.max(self.at));
    }

    #[cold]
    fn missing(&self, punct: Punct) -> Report {
        let report = self.unexpected(&format!("`{}`", punct.text()));
        let (sources, last) = (&self.source.sources, self.source.tokens[self.at.saturating_sub(1)].span);
        if sources.position(last) == sources.position(self.token.span) {
            return report;
        }
        report.related(last, format!("a `{}` may be missing after this", punct.text()))
    }

    #[cold]
    fn unexpected(&self, expected: &str) -> Report {
        let (source, span) = (self.source, self.token.span);
        // A keyword that is not enabled reads as a name, and the trouble shows a token or two later.
        for token in source.tokens[self.at.saturating_sub(2)..=self.at].iter().rev() {
            if let TokenKind::Identifier(symbol) = token.kind
                && let name = source.symbols.text(symbol)
                && let Some(needs) = keyword_needs(name)
                && !needs.is_in_language(source.version, source.extensions.at(token.span))
            {
                return needs.report(source.version, token.span, &format_args!("`{name}`"));
            }
        }
        let found = match (self.token.kind, self.word) {
            (TokenKind::Identifier(symbol), Some(Word::Reserved)) => {
                return Report::invalid(
                    codes::RESERVED,
                    span,
                    format!("`{}` is a reserved word", source.symbols.text(symbol)),
                );
            }
            (TokenKind::Identifier(symbol), Some(Word::Name)) => format!("`{}`", source.symbols.text(symbol)),
            (TokenKind::Identifier(symbol), _) => format!("the keyword `{}`", source.symbols.text(symbol)),
            (TokenKind::Punct(punct), _) => format!("`{}`", punct.text()),
            (TokenKind::Number(_), _) => "a number".to_owned(),
            (TokenKind::String(_), _) => "a string".to_owned(),
            (TokenKind::End, _) => "the end of the source".to_owned(),
        };
        Report::invalid(codes::SYNTAX, span, format!("expected {expected}, found {found}"))
    }
}
