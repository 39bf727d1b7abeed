//! From tokens to the syntax tree, by recursive descent. It needs no symbol table: the checker tells types from names.

mod declaration;
mod expr;
mod keywords;
mod stmt;

pub(crate) use keywords::{DOUBLE, FLOAT16, INT8, INT16, INT64, keyword_needs};
use keywords::{Keyword, Word};
use smallvec::SmallVec;

use crate::availability::Availability;
use crate::codes;
use crate::preprocess::{Preprocessed, Punct, Symbol, Token, TokenKind};
use crate::source::{Report, Span};
use crate::syntax::{Name, Stmt, Syntax};

/// How deeply statements, expressions and types may nest, all together. It bounds the recursion of the parser and the
/// checker, which have about 1,600 bytes of stack for each level even when they are not optimized.
const MAX_DEPTH: u32 = 600;
/// The levels of a bracket, a call, a `?:`, an `if` or a block, which generators chain by the hundred.
const LIGHT: u32 = 1;
/// The levels of whatever else nests.
const HEAVY: u32 = 3;
const MAX_ERRORS: usize = 20;

type Result<T> = std::result::Result<T, Report>;

struct Parser<'a> {
    source: &'a Preprocessed,
    syntax: Syntax,
    at: usize,
    token: &'a Token,
    /// The span of the last token read.
    last: &'a Span,
    /// What each symbol means, and what that needs if the version does not give it.
    words: Vec<(Word, Option<&'static Availability>)>,
    depth: u32,
    /// The greatest depth within the current operand.
    deepest: u32,
    /// The statements of the blocks that are still open, after the items so far.
    open_statements: Vec<Stmt>,
    open_operators: SmallVec<[expr::OpenOperator; 8]>,
}

pub(crate) fn parse(source: &Preprocessed) -> Syntax {
    let meaning = |(_, name)| {
        let (word, needs) = keywords::meaning(name);
        (word, (!source.version.is_at_least(needs.desktop, needs.es)).then_some(needs))
    };
    let mut parser = Parser {
        source,
        syntax: Syntax::with_room_for(source.tokens.len()),
        at: 0,
        token: &source.tokens[0],
        last: &source.tokens[0].span,
        words: source.symbols.iter().map(meaning).collect(),
        depth: 0,
        deepest: 0,
        open_statements: Vec::with_capacity(16 + source.tokens.len() / 24),
        open_operators: SmallVec::new(),
    };
    while parser.token.kind != TokenKind::End {
        let item = parser.recovering(Parser::item);
        parser.open_statements.push(item);
    }
    Syntax { items: parser.open_statements, ..parser.syntax }
}

impl Parser<'_> {
    fn go_to(&mut self, at: usize) {
        let tokens = &self.source.tokens;
        self.at = at.min(tokens.len() - 1);
        self.token = &tokens[self.at];
        self.last = &tokens[self.at.saturating_sub(1)].span;
    }

    /// What the current token means, if it is a word.
    #[inline]
    fn word(&self) -> Option<&Word> {
        let TokenKind::Identifier(symbol) = self.token.kind else { return None };
        Some(match &self.words[symbol.index()] {
            (word, None) => word,
            (word, Some(needs)) => self.word_of_extension(symbol, word, needs),
        })
    }

    #[cold]
    fn word_of_extension<'w>(&self, symbol: Symbol, word: &'w Word, needs: &Availability) -> &'w Word {
        if self.source.extensions.at(self.token.span).contains_any(needs.extensions) {
            return word;
        }
        keywords::when_unavailable(self.source.symbols.text(symbol), word, self.source.version)
    }

    /// Moves past the current token, and gives its span.
    #[inline]
    fn bump(&mut self) -> Span {
        self.last = &self.token.span;
        if let Some(next) = self.source.tokens.get(self.at + 1) {
            self.at += 1;
            self.token = next;
        }
        *self.last
    }

    fn kind_at(&self, at: usize) -> TokenKind {
        self.source.tokens.get(at).map_or(TokenKind::End, |token| token.kind)
    }

    /// From `start` to the end of the last token read.
    fn since(&self, start: Span) -> Span {
        start.to(*self.last)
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
        let is_there = matches!(self.word(), Some(&Word::Keyword(it)) if it == keyword);
        if is_there {
            self.bump();
        }
        is_there
    }

    #[inline]
    fn expect(&mut self, punct: Punct) -> Result<()> {
        if self.eat(punct) { Ok(()) } else { Err(self.missing(punct)) }
    }

    #[inline(always)]
    fn name(&mut self) -> Result<Name> {
        match self.word() {
            Some(Word::Name) => self.any_word(),
            _ => Err(self.unexpected("a name")),
        }
    }

    /// A name where a keyword means nothing special.
    #[inline(always)]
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

    /// Goes deeper. The caller restores `depth`, and after an error [`Self::recovering`] does.
    #[inline]
    fn descend(&mut self, levels: u32) -> Result<()> {
        self.depth += levels;
        self.deepest = self.deepest.max(self.depth);
        if self.depth <= MAX_DEPTH { Ok(()) } else { Err(self.too_deep()) }
    }

    /// Puts all that has been read of the current operand deeper, under an operator that follows it.
    fn sink(&mut self, levels: u32) -> Result<()> {
        self.deepest += levels;
        if self.deepest <= MAX_DEPTH { Ok(()) } else { Err(self.too_deep()) }
    }

    #[cold]
    fn too_deep(&self) -> Report {
        Report::invalid(codes::LIMIT, self.token.span, format_args!("this is nested more than {MAX_DEPTH} levels deep"))
    }

    #[inline]
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.descend(HEAVY)?;
        let result = parse(self);
        self.depth -= HEAVY;
        result
    }

    /// Parses a statement or a declaration. After an error, it skips to where the next one should start.
    fn recovering(&mut self, parse: fn(&mut Self) -> Result<Stmt>) -> Stmt {
        let (start, depth) = (self.at, self.depth);
        parse(self).unwrap_or_else(|report| self.recover(report, start, depth))
    }

    #[cold]
    fn recover(&mut self, report: Report, start: usize, depth: u32) -> Stmt {
        self.depth = depth;
        self.open_operators.clear();
        self.skip_statement(start);
        if self.syntax.errors.len() == MAX_ERRORS {
            self.go_to(usize::MAX);
        }
        Stmt::Error(self.syntax.errors.push(report))
    }

    #[cold]
    fn skip_statement(&mut self, start: usize) {
        let mut at = start;
        let mut braces = 0_u32;
        let mut parentheses = 0_u32;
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
        let sources = &self.source.sources;
        let last = *self.last;
        if sources.position(last) == sources.position(self.token.span) {
            return report;
        }
        report.related(last, format!("a `{}` may be missing after this", punct.text()))
    }

    #[cold]
    fn unexpected(&self, expected: &str) -> Report {
        let source = self.source;
        let span = self.token.span;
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
        let found = match (self.token.kind, self.word()) {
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
